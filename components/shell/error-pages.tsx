'use client';

import { Compass, TriangleAlert } from 'lucide-react';
import { useMessages } from '../i18n';
import { Button, EmptyState, LinkButton } from '../ui';
import { shellMessages } from './messages';

export function NotFoundPage() {
  const t = useMessages(shellMessages);
  const home = <LinkButton href="/">{t.goHome}</LinkButton>;
  return (
    <>
      <title>{`${t.notFound} · Reins`}</title>
      <EmptyState icon={Compass} title={t.notFound} description={t.notFoundFix} actions={home} className="pt-[30dvh]" />
    </>
  );
}

export function ErrorPage({ error }: { error: Error }) {
  const t = useMessages(shellMessages);
  const fix = (
    <>
      {t.crashedFix}
      <p className="mt-2 font-mono text-faint text-xs">{error.message}</p>
    </>
  );
  const reload = <Button onClick={() => location.reload()}>{t.reload}</Button>;
  return (
    <EmptyState icon={TriangleAlert} title={t.crashed} description={fix} actions={reload} className="pt-[30dvh]" />
  );
}
