import { useMutation, useQuery } from '@tanstack/react-query';
import { openSingleSignOn } from '../access/login-calls';
import { useUrlState } from '../api';
import { request } from '../api/request';
import { defineMessages, useLocale, useMessages } from '../i18n';
import { Button, ProblemNote } from '../ui';

const messages = defineMessages({
  sso: { en: 'Continue with single sign-on', zh: '使用单点登录' },
  ssoDenied: { en: 'Your sign-on provider did not let you in.', zh: '单点登录服务未允许你登录。' },
  ssoDeniedFix: {
    en: 'Unless you cancelled, ask its admin to assign Reins to you.',
    zh: '如果不是你自己取消的，请联系其管理员把 Reins 分配给你。',
  },
  ssoNoAddress: { en: 'Your sign-on provider sent no email address.', zh: '单点登录服务没有提供你的邮箱。' },
  ssoNoAddressFix: {
    en: 'Ask its admin to add one to your profile, or use your password.',
    zh: '请联系其管理员为你填写邮箱，或改用密码登录。',
  },
  ssoNotMember: (email: string) => ({ en: `${email} is not a member.`, zh: `${email} 还不是成员。` }),
  ssoNotMemberFix: { en: 'Ask an admin to add this address.', zh: '请联系管理员添加这个邮箱。' },
  ssoUnverified: (email: string) => ({
    en: `Your sign-on provider has not confirmed that ${email} is yours.`,
    zh: `单点登录服务未能确认 ${email} 属于你。`,
  }),
  ssoTaken: (email: string) => ({
    en: `${email} is linked to another sign-on account.`,
    zh: `${email} 已关联另一个单点登录账号。`,
  }),
  ssoLinkFix: {
    en: 'Enter your Reins password once, and single sign-on works from then on. If you have none, ask an admin for an invite link.',
    zh: '请输入一次你的 Reins 密码，之后即可使用单点登录。还没有密码的话，请向管理员索取邀请链接。',
  },
  ssoFailed: { en: 'Single sign-on did not finish.', zh: '单点登录未能完成。' },
  ssoFailedFix: {
    en: "Try again, or use your password. The server's log has the cause.",
    zh: '请重试，或改用密码登录。原因见服务器日志。',
  },
});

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
