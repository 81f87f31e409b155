import type { ComponentProps } from 'react';
import { useMessages } from '../i18n';
import { Button } from './button';

export type Paged = { hasNextPage?: boolean; isFetchingNextPage?: boolean; fetchNextPage?(): unknown };

/** Fetches the next page of a `useList`. Nothing after the last. */
export function LoadMore({ list, ...button }: ComponentProps<typeof Button> & { list: Paged }) {
  const t = useMessages();
  if (!list.hasNextPage) return null;
  return (
    <Button variant="ghost" loading={list.isFetchingNextPage} onClick={() => list.fetchNextPage?.()} {...button}>
      {t.loadMore}
    </Button>
  );
}
