import { ArrowRight } from 'lucide-react';
import { usePathname } from 'next/navigation';
import { may, ROLE_NAMES } from '@/lib/domain/access/permissions';
import { hasEmoji } from '@/lib/domain/detectors/emoji';
import type { Ratio } from '@/lib/domain/ratio/ratio';
import { hrefTo, useMe, useRead } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { ReleaseButton } from '../releases/release-button';
import { Button, cn, LinkButton } from '../ui';
import { demoMessages, stageNames } from './messages';
import { type DemoAccountOutput, type DemoShopOutput, useSwitchAccount } from './use-demo';

const STAGES = Object.keys(stageNames);

const POLLING = { everyMs: 2000 };
const ENOUGH_REPLIES = 20;

/** How far the visitor has come, read from the install itself: nothing is remembered beside it. */
function useGuideProgress({ prompt, examples }: DemoShopOutput) {
  const path = usePathname();
  const where = { prompt, environment: 'production' };
  const corpus = useRead('GET /corpora/{id}/rows', { id: examples, limit: 1000 });
  const rows = corpus.data?.items;
  const releases = useRead('GET /releases', where, POLLING).data?.items;
  const bundles = useRead('GET /ratios', where, POLLING).data?.items;
  if (!rows || !releases || !bundles) return corpus.isError ? 'elsewhere' : 'loading';

  const original = releases.at(-1);
  const fix = releases.find(({ id, state }) => id !== original?.id && state !== 'closed');
  const dirty = rows.filter(({ output }) => hasEmoji(output)).length;
  const emojiOf = (release: typeof fix) => bundles.find(({ bundle }) => bundle === release?.bundle)?.ratios.emoji;
  const after = emojiOf(fix);

  function stage() {
    if (fix?.state === 'rolled_back') return 'finished';
    if (fix && fix.state !== 'review') return (after?.total ?? 0) < ENOUGH_REPLIES ? 'canary' : 'rollBack';
    if (dirty) return path === hrefTo('/corpora', examples) ? 'clean' : 'see';
    return fix && fix.next?.step !== 'fix' ? 'sign' : 'release';
  }
  return { stage: stage(), fix, dirty, rows: rows.length, before: emojiOf(original), after } as const;
}

export function DemoGuide({ shop, accounts }: { shop: DemoShopOutput; accounts: DemoAccountOutput[] }) {
  const t = useMessages(demoMessages);
  const names = useMessages(stageNames);
  const locale = useLocale();
  const format = useFormat();
  const me = useMe();
  const path = usePathname();
  const change = useSwitchAccount();
  const progress = useGuideProgress(shop);
  if (typeof progress === 'string') return progress === 'loading' && <div className="h-17" />;

  const { stage, fix, before, after } = progress;
  const share = (ratio?: Ratio) => (ratio?.total ? format.percent(ratio.count / ratio.total) : '…');
  const releasePage = hrefTo('/releases', fix?.id ?? '');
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
  const chart = link(`/ratios?${new URLSearchParams({ prompt: shop.prompt, minutes: '60' })}`, t.toChart);
  const asEditor = !may(me, 'release:run') && switchTo(accounts.find(({ role }) => role === 'business'));
  const asNext =
    !fix?.next?.mine &&
    switchTo(
      accounts.findLast((account) => fix?.next?.who.some(({ name }) => name === account.name)),
      releasePage,
    );

  const { hint, action } = {
    see: { hint: t.seeHint(share(before)), action: chart || link(hrefTo('/corpora', shop.examples), t.toExamples) },
    clean: { hint: t.cleanHint(progress.dirty, progress.rows), action: asEditor },
    release: { hint: t.releaseHint, action: asEditor || <ReleaseButton prompt={shop.prompt} /> },
    sign: { hint: t.signHint(fix?.next?.message ?? ''), action: asNext || link(releasePage, t.toRelease) },
    canary: { hint: t.canaryHint(fix?.percent ?? 0, after?.total ?? 0), action: chart },
    rollBack: {
      hint: t.rollBackHint(share(before), share(after)),
      action: (
        <>
          {chart}
          {asEditor || link(releasePage, t.toRelease)}
        </>
      ),
    },
    finished: {
      hint: t.finishedHint,
      action: (
        <>
          {chart}
          {link('/settings/audit', t.toAudit)}
        </>
      ),
    },
  }[stage];
  const reached = stage === 'finished' ? STAGES.length : STAGES.indexOf(stage);

  return (
    <div className="flex min-h-17 flex-wrap items-center gap-x-6 gap-y-2 pb-3">
      <div className="min-w-0 flex-1 basis-80">
        <div className="flex items-center gap-3">
          <h2 aria-live="polite" className="font-semibold">
            {stage === 'finished' ? t.finished : `${reached + 1}. ${names[stage]}`}
          </h2>
          <span aria-hidden className="flex gap-1">
            {STAGES.map((name, index) => (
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
