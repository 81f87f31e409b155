'use client';

import { usePathname } from 'next/navigation';
import type { ComponentProps } from 'react';
import { Loaded } from '@/components/ui';

/** The id in `/governance/<list>/<id>`. Reins makes these, so they need no decoding. */
export const useDetailId = () => usePathname().split('/')[3] ?? '';

export const Loading = ({ query }: Pick<ComponentProps<typeof Loaded>, 'query'>) => (
  <div className="mx-auto max-w-6xl p-4 md:p-8">
    <Loaded query={query}>{() => null}</Loaded>
  </div>
);
