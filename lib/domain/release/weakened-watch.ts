import type { Expectation, Ranges } from '../prompt/sections/ratios';
import { appliesTo, describeDefinition, type KnownRatio } from '../ratio-definitions/catalog';
import type { RatioSettings } from '../ratio-definitions/definition';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time';
import type { Locale, Wording } from '../wording';

/** An edit of a definition, or without `after`, its removal. */
export type DefinitionEdit = { id: string; at: number; by: string; before: RatioSettings; after?: RatioSettings };

const HOW = {
  removed: { en: 'removed it', zh: '移除了它' },
  elsewhere: { en: 'took this prompt out of it', zh: '使它不再统计此提示词' },
  direction: { en: 'changed which way is worse', zh: '修改了哪个方向算变差' },
  fewerWords: { en: 'took words out of it', zh: '删去了其中的词语' },
  rewritten: { en: 'changed what it counts', zh: '修改了它统计的内容' },
};

const GONE = { en: 'will not be watched in this release', zh: '不会在此发布中受到监控' };
const WEAKER = { en: 'may catch less than it did', zh: '的监控可能变弱了' };

/** How `after` may miss harm to this prompt that `before` would have caught. Passing a limit is harm, whatever is worse. */
function lossOf(
  before: RatioSettings,
  after: RatioSettings | undefined,
  prompt: string,
  { min = 0, max = 1 }: Expectation = {},
): keyof typeof HOW | undefined {
  const hasDirection = before.worse !== 'neither';
  if (!(hasDirection || min > 0 || max < 1) || !appliesTo(before, prompt)) return;
  if (!after) return 'removed';
  if (!appliesTo(after, prompt)) return 'elsewhere';
  if (hasDirection && after.worse !== before.worse) return 'direction';
  const counted = ({ when, judge, event, score, in: place = 'reply' }: RatioSettings) =>
    JSON.stringify([when, judge, event, score, place]);
  if (counted(before) !== counted(after)) return 'rewritten';
  const [had, has] = [new Set(before.words), new Set(after.words)];
  if ([...had].some((word) => !has.has(word))) return 'fewerWords';
  // Where a fall is harm, more words can hide it.
  if ((before.worse === 'down' || min > 0) && has.size > had.size) return 'rewritten';
}

function ago(ms: number, locale: Locale) {
  const [unit, size] =
    ms >= 2 * DAY_MS
      ? (['day', DAY_MS] as const)
      : ms >= HOUR_MS
        ? (['hour', HOUR_MS] as const)
        : (['minute', MINUTE_MS] as const);
  return new Intl.RelativeTimeFormat(locale).format(-Math.max(1, Math.floor(ms / size)), unit);
}

/** For each ratio, the latest of these edits that weakened the watch on a prompt, unless it has been made good. */
export function weakenedWatches(
  oldestFirst: DefinitionEdit[],
  current: Map<string, RatioSettings>,
  prompt: string,
  now: number,
  ranges: Ranges = {},
) {
  const found = new Map<string, Wording>();
  for (const { id, at, by, before, after } of oldestFirst) {
    const loss = lossOf(before, after, prompt, ranges[id]);
    if (!loss || !lossOf(before, current.get(id), prompt, ranges[id])) continue;
    const { name } = describeDefinition({ ...before, id, number: 0 });
    const [state, how] = [current.has(id) && loss !== 'elsewhere' ? WEAKER : GONE, HOW[loss]];
    found.set(id, {
      en: `“${name.en}” ${state.en}: ${by} ${how.en} ${ago(now - at, 'en')}.`,
      zh: `“${name.zh}”${state.zh}：${by} 在 ${ago(now - at, 'zh')}${how.zh}。`,
    });
  }
  return [...found].map(([ratio, message]) => ({ code: 'watch_weakened', ratio, message }));
}

export function excusedWatch({ id, name, worse }: KnownRatio) {
  const change = worse === 'up' ? { en: 'rise', zh: '上升' } : { en: 'fall', zh: '下降' };
  const message = {
    en: `This release says that a ${change.en} in “${name.en}” is intended, so that will not roll it back unless it passes a stated limit.`,
    zh: `此发布声明“${name.zh}”${change.zh}属于预期，因此只要不超出设定的界限，就不会因此回滚。`,
  };
  return { code: 'watch_excused', ratio: id, message };
}
