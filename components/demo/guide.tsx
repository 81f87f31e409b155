import { ArrowRight } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { may, ROLE_NAMES } from '@/lib/domain/access/permissions';
import type { Wording } from '@/lib/domain/wording';
import { hrefTo, type Output, useMe } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Button, cn, LinkButton } from '../ui';
import { demoMessages } from './messages';
import { type DemoAccountOutput, type DemoShopOutput, useSwitchAccount } from './use-demo';

export const POLLING = { everyMs: 2000 };

export type TourProps = { shop: DemoShopOutput; accounts: DemoAccountOutput[] };

/** The buttons that the tours are made of. `release` is the one that the visitor is working on. */
export function useGuideActions(
  accounts: DemoAccountOutput[],
  prompt: string,
  release?: Output<'GET /releases'>['items'][number],
) {
  const t = useMessages(demoMessages);
  const locale = useLocale();
  const me = useMe();
  const path = usePathname();
  const change = useSwitchAccount();
  const releasePage = hrefTo('/releases', release?.id ?? '');
  const link = (href: string, label: string) =>
    path !== href.split('?')[0] && (
      <LinkButton href={href}>
        {label}
        <ArrowRight />
      </LinkButton>
    );
  const switchTo = (account: DemoAccountOutput | undefined, to?: string) =>
    account && (
      <Button loading={change.isPending || change.isSuccess} onClick={() => change.mutate({ account, to })}>
        {t.switchTo(account.name, ROLE_NAMES[account.role][locale])}
      </Button>
    );
  const next = accounts.findLast((account) => release?.next?.who.some(({ name }) => name === account.name));
  return {
    link,
    toChart: link(`/ratios?${new URLSearchParams({ prompt, minutes: '60' })}`, t.toChart),
    toRelease: link(releasePage, t.toRelease),
    asEditor: !may(me, 'release:run') && switchTo(accounts.find(({ role }) => role === 'business')),
    asNext: !release?.next?.mine && switchTo(next, releasePage),
  };
}

export const GuideLoading = () => <div className="h-17" />;

/** `stages` are in order. One that is not among them comes after the last, and is called `title`. */
type StepProps = { stages: Record<string, Wording>; stage: string; title: string; hint: string; action: ReactNode };

export function GuideStep({ stages, stage, title, hint, action }: StepProps) {
  const locale = useLocale();
  const order = Object.keys(stages);
  const reached = order.includes(stage) ? order.indexOf(stage) : order.length;
  return (
    <div className="flex min-h-17 flex-wrap items-center gap-x-6 gap-y-2 pb-3">
      <div className="min-w-0 flex-1 basis-80">
        <div className="flex items-center gap-3">
          <h2 aria-live="polite" className="font-semibold">
            {reached < order.length ? `${reached + 1}. ${stages[stage]?.[locale]}` : title}
          </h2>
          <span aria-hidden className="flex gap-1">
            {order.map((name, index) => (
              <span
                key={name}
                className={cn('h-1 w-4 rounded-full', index <= reached ? 'bg-accent' : 'bg-accent/20')}
              />
            ))}
          </span>
        </div>
        <p className="text-ink/80">{hint}</p>
      </div>
      <div className="flex flex-wrap gap-2">{action}</div>
    </div>
  );
}
