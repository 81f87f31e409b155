'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useLocale, useMessages } from '../i18n';
import { TAB, TAB_LIST } from '../ui/tabs';
import { shellMessages } from './messages';
import { useSettingsEntries } from './navigation';

const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: 'nearest', inline: 'center' });

export function SettingsLayout({ children }: { children: ReactNode }) {
  const t = useMessages(shellMessages);
  const locale = useLocale();
  const path = usePathname();
  return (
    <>
      <div className="mx-auto max-w-6xl px-4 pt-2 md:px-8 md:pt-4">
        <nav aria-label={t.settings} className={TAB_LIST}>
          {useSettingsEntries().map(({ href, name }) => (
            <Link
              key={href}
              href={href}
              prefetch={false}
              className={TAB}
              {...(path.startsWith(href) && { 'aria-current': 'page', ref: reveal })}
            >
              {name[locale]}
            </Link>
          ))}
        </nav>
      </div>
      {children}
    </>
  );
}
