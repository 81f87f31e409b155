'use client';

import { Compass, TriangleAlert } from 'lucide-react';
import { useMessages } from '../i18n';
import { Button, EmptyState, LinkButton } from '../ui';
import { shellMessages } from './messages';

export function NotFoundPage() {
  const t = useMessages(shellMessages);
  return (
    <EmptyState
      icon={Compass}
      title={t.notFound}
      actions={<LinkButton href="/">{t.goHome}</LinkButton>}
      className="pt-[30dvh]"
    >
      <title>{`${t.notFound} · Reins`}</title>
      {t.notFoundFix}
    </EmptyState>
  );
}

export function ErrorPage({ error }: { error: Error }) {
  const t = useMessages(shellMessages);
  return (
    <EmptyState
      icon={TriangleAlert}
      title={t.crashed}
      actions={<Button onClick={() => location.reload()}>{t.reload}</Button>}
      className="pt-[30dvh]"
    >
      {t.crashedFix}
      <p className="mt-2 font-mono text-faint text-xs">{error.message}</p>
    </EmptyState>
  );
}
