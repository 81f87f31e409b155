'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { openSingleSignOn } from '../access/login-calls';
import { useUrlState } from '../api';
import { request } from '../api/request';
import { useLocale, useMessages } from '../i18n';
import { Button, Callout, ProblemNote } from '../ui';
import { messages } from './messages';

export function SingleSignOn({ next }: { next: string }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const [{ error }] = useUrlState({ error: '' });
  const providers = useQuery({
    queryKey: ['login providers'],
    queryFn: () => request('/api/auth/providers', locale, {}),
  });
  const open = useMutation({ mutationFn: () => openSingleSignOn(locale, next) });
  if (!providers.data?.sso) return null;
  return (
    <>
      {error && <Callout tone="danger">{error === 'AccessDenied' ? t.ssoRefused : t.ssoFailed}</Callout>}
      <ProblemNote error={open.error} />
      <Button size="lg" loading={open.isPending || open.isSuccess} onClick={() => open.mutate()}>
        {t.sso}
      </Button>
    </>
  );
}
