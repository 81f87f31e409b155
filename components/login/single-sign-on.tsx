'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { openSingleSignOn } from '../access/login-calls';
import { useUrlState } from '../api';
import { request } from '../api/request';
import { useLocale, useMessages } from '../i18n';
import { Button, ProblemNote } from '../ui';
import { messages } from './messages';

/** Why single sign-on sent the visitor back here, and the address whose password would mend it. */
export function useRefusal(): { cause: string; fix: string; linkTo?: string } | undefined {
  const t = useMessages(messages);
  const [{ error, email }] = useUrlState({ error: '', email: '' });
  if (!error) return;
  if (error === 'denied') return { cause: t.ssoDenied, fix: t.ssoDeniedFix };
  if (error === 'no_address') return { cause: t.ssoNoAddress, fix: t.ssoNoAddressFix };
  // Anybody can write a link to this page, so it repeats an address and nothing else.
  if (/^[^\s@]{1,64}@[\p{L}\p{N}.-]{1,190}$/u.test(email)) {
    if (error === 'not_member') return { cause: t.ssoNotMember(email), fix: t.ssoNotMemberFix };
    if (error === 'unverified') return { cause: t.ssoUnverified(email), fix: t.ssoLinkFix, linkTo: email };
    if (error === 'taken') return { cause: t.ssoTaken(email), fix: t.ssoLinkFix, linkTo: email };
  }
  return { cause: t.ssoFailed, fix: t.ssoFailedFix };
}

export function SingleSignOn({ next }: { next: string }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const providers = useQuery({
    queryKey: ['login providers'],
    queryFn: () => request('/api/auth/providers', locale, {}),
  });
  const open = useMutation({ mutationFn: () => openSingleSignOn(locale, next) });
  if (!providers.data?.sso) return null;
  return (
    <>
      <ProblemNote error={open.error} />
      <Button size="lg" loading={open.isPending || open.isSuccess} onClick={() => open.mutate()}>
        {t.sso}
      </Button>
    </>
  );
}
