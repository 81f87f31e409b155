import { type Figures, ratioIn } from '../metrics/tally';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { percentText } from '../release/measure-names';
import { sum } from '../statistics/averages';
import type { Wording } from '../wording';
import { nameOnOneLine } from './rules';

function totalOf(weeks: Figures[], id: string) {
  const ratios = weeks.map((figures) => ratioIn(figures, id));
  return { count: sum(ratios.map(({ count }) => count)), total: sum(ratios.map(({ total }) => total)) };
}

type Week = ReturnType<typeof totalOf>;

/** In standard errors, so that a handful of turns does not come first. */
function moveOf(now: Week, before: Week) {
  const pooled = (now.count + before.count) / (now.total + before.total);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / now.total + 1 / before.total));
  return (now.count / now.total - before.count / before.total) / error || 0;
}

/** What customers met of each own ratio, over all prompts, in a week and the one before. The largest move comes first. */
export function ownFiguresOf(ratios: KnownRatio[], weeks: { now: Figures[]; before: Figures[] }) {
  return ratios
    .filter(({ kind }) => kind !== 'builtIn')
    .map(({ id, name, kind, worse }) => {
      const [now, before] = [totalOf(weeks.now, id), totalOf(weeks.before, id)];
      // An event that the app did not report the week before has no past.
      const move = kind === 'event' && before.count === 0 ? 0 : moveOf(now, before);
      const isClear = worse !== 'neither' && Math.abs(move) > 3;
      const verdict = !isClear
        ? ('unclear' as const)
        : move > 0 === (worse === 'up')
          ? ('worse' as const)
          : ('better' as const);
      return { id, name: nameOnOneLine(name), now, before, move, verdict };
    })
    .sort((a, b) => Math.abs(b.move) - Math.abs(a.move) || b.now.total - a.now.total);
}

export function describeOwnFigure({ name, now, before }: ReturnType<typeof ownFiguresOf>[number]): Wording {
  const [is, was] = [now, before].map(({ count, total }) => (total ? percentText(count / total) : ''));
  return {
    en: `${name.en}: ${is || 'not measured'}${was && `, against ${was} the week before`}`,
    zh: `${name.zh}：${is || '未统计'}${was && `，前一周为 ${was}`}`,
  };
}
