import { useMutation } from '@tanstack/react-query';
import type { Demo } from '@/lib/control/base/demo/demo';
import { logInAndOpen } from '../access/login-calls';
import { useRead } from '../api';
import { useLocale } from '../i18n';
import { toast } from '../ui';

export type DemoAccountOutput = Demo['accounts'][number];
export type DemoShopOutput = Demo['shops'][number];

/** Nothing, outside the demo. */
export const useDemo = () => useRead('GET /demo', {}).data?.demo;

/** An ordinary sign-in, with the password that the demo generated. */
export function useSwitchAccount() {
  const locale = useLocale();
  return useMutation({
    mutationFn: ({ account, to = location.href }: { account: DemoAccountOutput; to?: string }) =>
      logInAndOpen(account, locale, to),
    onError: ({ message }) => toast.error(message),
  });
}
