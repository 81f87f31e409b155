'use client';

import { Menu as MenuIcon, Search } from 'lucide-react';
import dynamic from 'next/dynamic';
import { Dialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { SessionGate } from '../access/session-gate';
import { useDemo } from '../demo/use-demo';
import { useMessages } from '../i18n';
import { Button } from '../ui';
import { OVERLAY } from '../ui/dialog';
import { Logo } from '../ui/logo';
import { useShortcut } from '../ui/use-shortcut';
import { shellMessages } from './messages';
import { Palette } from './palette';
import { Sidebar } from './sidebar';

const DemoBar = dynamic(async () => (await import('../demo/demo-bar')).DemoBar);

export function Shell({ children }: { children: ReactNode }) {
  const t = useMessages(shellMessages);
  const demo = useDemo();
  const [open, setOpen] = useState<'drawer' | 'palette'>();
  const close = () => setOpen(undefined);
  const search = () => setOpen('palette');

  useShortcut('k', () => setOpen((now) => (now === 'palette' ? undefined : 'palette')));

  return (
    <SessionGate>
      <a href="#content" className="fixed -top-12 left-2 z-50 rounded-md bg-raised px-3 py-2 focus:top-2">
        {t.skip}
      </a>
      <aside className="fixed inset-y-0 w-56 border-r max-lg:hidden">
        <Sidebar onSearch={search} />
      </aside>
      <header className="sticky top-0 z-30 flex h-12 items-center justify-between border-b bg-surface px-1.5 lg:hidden [&>button]:size-11">
        <Button variant="ghost" icon={MenuIcon} aria-label={t.navigation} onClick={() => setOpen('drawer')} />
        <Logo />
        <Button variant="ghost" icon={Search} aria-label={t.search} onClick={search} />
      </header>
      <main id="content" className="min-w-0 lg:pl-56">
        {demo && <DemoBar {...demo} />}
        {children}
      </main>
      <Dialog.Root open={open === 'drawer'} onOpenChange={close}>
        <Dialog.Overlay className={OVERLAY} />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed inset-y-0 left-0 z-40 w-64 animate-slide border-r [--slide-from:-24px]"
        >
          <Dialog.Title className="sr-only">{t.navigation}</Dialog.Title>
          <Sidebar onSearch={search} onNavigate={close} />
        </Dialog.Content>
      </Dialog.Root>
      {open === 'palette' && <Palette onClose={close} />}
    </SessionGate>
  );
}
