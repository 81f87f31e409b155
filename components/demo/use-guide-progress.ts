import { usePathname } from 'next/navigation';
import { hasEmoji } from '@/lib/domain/detectors/emoji';
import { hrefTo, useRead } from '../api';
import type { DemoShopOutput } from './use-demo';

const LIVELY = { everyMs: 2000 };
const ENOUGH_REPLIES = 20;

/** How far the visitor has come, read from the install itself: nothing is remembered beside it. */
export function useGuideProgress({ prompt, examples }: DemoShopOutput) {
  const path = usePathname();
  const where = { prompt, environment: 'production' };
  const rows = useRead('GET /corpora/{id}/rows', { id: examples, limit: 1000 }).data?.items;
  const releases = useRead('GET /releases', where, LIVELY).data?.items;
  const bundles = useRead('GET /ratios', where, LIVELY).data?.items;
  if (!rows || !releases || !bundles) return;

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
