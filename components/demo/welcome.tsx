import { ROLE_NAMES } from '@/lib/domain/access/permissions';
import { LoginForm } from '../access/login-form';
import { useLocale, useMessages } from '../i18n';
import { Button, PersonView, Section } from '../ui';
import { demoMessages } from './messages';
import { type DemoAccountOutput, useSwitchAccount } from './use-demo';

export function DemoWelcome({
  accounts,
  next,
  onPassword,
}: {
  accounts: DemoAccountOutput[];
  next: string;
  onPassword(): void;
}) {
  const t = useMessages(demoMessages);
  const locale = useLocale();
  const change = useSwitchAccount();
  const enter = (account?: DemoAccountOutput) => account && change.mutate({ account, to: next });
  return (
    <LoginForm
      title={t.welcome}
      intro={t.welcomeHint}
      onSubmit={() => enter(accounts.find(({ role }) => role === 'business'))}
    >
      <Button type="submit" variant="primary" size="lg" loading={change.isPending || change.isSuccess}>
        {t.begin}
      </Button>
      <Section title={t.orAs} className="mt-2">
        <div className="grid grid-cols-2 gap-2">
          {accounts.map((account) => (
            <Button key={account.role} className="h-13 justify-start font-normal" onClick={() => enter(account)}>
              <PersonView name={account.name} detail={ROLE_NAMES[account.role][locale]} />
            </Button>
          ))}
        </div>
      </Section>
      <Button variant="ghost" size="sm" onClick={onPassword}>
        {t.withPassword}
      </Button>
    </LoginForm>
  );
}
