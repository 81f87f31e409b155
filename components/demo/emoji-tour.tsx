import { usePathname } from 'next/navigation';
import { hasEmoji } from '@/lib/domain/detectors/emoji';
import type { Ratio } from '@/lib/domain/ratio/ratio';
import { hrefTo, useRead } from '../api';
import { useFormat, useMessages } from '../i18n';
import { ReleaseButton } from '../releases/release-button';
import { Button } from '../ui';
import { GuideLoading, GuideStep, POLLING, type TourProps, useGuideActions } from './guide';
import { demoMessages, EMOJI_STAGES } from './messages';
import type { DemoShopOutput } from './use-demo';

const ENOUGH_REPLIES = 20;

/** How far the visitor has come, read from the install itself: nothing is remembered beside it. */
function useProgress({ prompt, examples }: DemoShopOutput) {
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

export function EmojiTour({ shop, accounts, onNext }: TourProps & { onNext(): void }) {
  const t = useMessages(demoMessages);
  const format = useFormat();
  const progress = useProgress(shop);
  const release = typeof progress === 'string' ? undefined : progress.fix;
  const { link, toChart, toRelease, asEditor, asNext } = useGuideActions(accounts, shop.prompt, release);
  if (typeof progress === 'string') return progress === 'loading' && <GuideLoading />;

  const { stage, fix, before, after } = progress;
  const share = (ratio?: Ratio) => (ratio?.total ? format.percent(ratio.count / ratio.total) : '…');
  const step = {
    see: { hint: t.seeHint(share(before)), action: toChart || link(hrefTo('/corpora', shop.examples), t.toExamples) },
    clean: { hint: t.cleanHint(progress.dirty, progress.rows), action: asEditor },
    release: { hint: t.releaseHint, action: asEditor || <ReleaseButton prompt={shop.prompt} /> },
    sign: { hint: t.signHint(fix?.next?.message ?? ''), action: asNext || toRelease },
    canary: { hint: t.canaryHint(fix?.percent ?? 0, after?.total ?? 0), action: toChart },
    rollBack: {
      hint: t.rollBackHint(share(before), share(after)),
      action: (
        <>
          {toChart}
          {asEditor || toRelease}
        </>
      ),
    },
    finished: {
      hint: t.finishedHint,
      action: (
        <>
          {toChart}
          {link('/settings/audit', t.toAudit)}
          <Button onClick={onNext}>{t.nextTour}</Button>
        </>
      ),
    },
  }[stage];
  return <GuideStep stages={EMOJI_STAGES} stage={stage} title={t.finished} {...step} />;
}
