import type { Ranges } from '../prompt/sections/ratios';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { percentText } from '../release/measure-names';
import { breachAt, type Ceiling, ceilingsOf, isIntended } from '../release/ranges';
import { mean, sum } from '../statistics/averages';
import type { Wording } from '../wording';
import type { CaseOutcome } from './checks';
import { aboutMeasure } from './measure-names';
import type { Compared, SandboxMeasure } from './measures';

const MOST_DRIFT = 0.1;
const MOST_TOKENS = 1.1;

type Risk = { code: string; message: Wording };

const risk = (code: string, en: string, zh: string): Risk[] => [{ code, message: { en, zh } }];

/** `watched` are the ids of the ratios in which a change for the worse is not intended. */
function changeIn(measure: SandboxMeasure, watched: string[]): Risk[] {
  const { name, live, candidate, verdict } = measure;
  if (live === null || candidate === null) return [];
  const { name: called, unit } = aboutMeasure(measure);
  const [from, to] = [live, candidate].map((value) =>
    unit === 'share' ? percentText(value) : value.toFixed(name === 'drift' ? 2 : 0),
  );
  const isHarm = verdict === 'worse' && watched.includes(name);
  if (candidate <= live)
    return isHarm
      ? risk('ratio_down', `${called.en} fell from ${from} to ${to}.`, `${called.zh}：从 ${from} 降到 ${to}。`)
      : [];
  const rose = (code: string, en = '', zh = '') =>
    risk(code, `${called.en} rose from ${from} to ${to}.${en}`, `${called.zh}：从 ${from} 升到 ${to}。${zh}`);
  if (name === 'drift' && candidate - live > MOST_DRIFT)
    return rose('drift', ' Replies are further from the reference replies.', '回复离参考回复更远了。');
  if (name === 'unsupported')
    return verdict === 'worse'
      ? rose('unsupported')
      : rose('unsupported', ' That may be chance: read those replies.', '这可能是偶然，请查看相关回复。');
  if (isHarm) return rose('ratio_up');
  const costsMore =
    verdict === 'worse' && unit === 'number' && name.endsWith('Tokens') && candidate > live * MOST_TOKENS;
  return costsMore ? rose('tokens', ' Each reply costs more.', '每条回复的成本更高。') : [];
}

function outOfRange({ id, key, name: { en, zh } }: KnownRatio, ranges: Ranges, results: Compared[]) {
  const { min = 0, max = 1 } = ranges[id] ?? {};
  const ratios = results.flatMap(({ candidate }) => candidate.measures[key] ?? []);
  const share = sum(ratios.map((ratio) => ratio.countBeforeGuards)) / sum(ratios.map(({ total }) => total));
  if (!(share < min || share > max)) return [];
  const [found, range] = [percentText(share), [min, max].map(percentText).join('–')];
  return risk(
    'out_of_range',
    `${en}: ${found} before guards, where the prompt accepts ${range}.`,
    `${zh}：防护前为 ${found}，而提示词接受的范围是 ${range}。`,
  );
}

function overCeiling(ceiling: Ceiling, results: Compared[]) {
  const found = mean(results.flatMap(({ candidate }) => (candidate.failure ? [] : (ceiling.of(candidate) ?? []))));
  if (found === null || ceiling.isWithin(found)) return [];
  const { label, seen, limit } = breachAt(ceiling, found);
  return risk(
    'out_of_range',
    `${label.en}: ${seen}, where the prompt accepts at most ${limit}.`,
    `${label.zh}：${seen}，而提示词设定的上限是 ${limit}。`,
  );
}

/** What a signer should weigh, even where no regression was detected. */
export function risksOf(
  results: Compared[],
  measures: SandboxMeasure[],
  ratios: KnownRatio[],
  ranges: Ranges = {},
): Risk[] {
  const shares = ratios.filter(({ unit }) => unit === 'share');
  // Errors have a warning of their own.
  const watched = shares.filter((ratio) => ratio.id !== 'error' && !isIntended(ratio, ranges)).map(({ id }) => id);
  function notPassed(outcome: CaseOutcome, en: string, zh: string): Risk[] {
    const [count, all] = [results.filter(({ candidate }) => candidate.outcome === outcome).length, results.length];
    if (!count) return [];
    return risk(
      outcome,
      `${count} of ${all} ${en}, and did not pass.`,
      `${all} 个问题中有 ${count} 个${zh}，不算通过。`,
    );
  }
  return [
    ...notPassed('could_not_run', 'could not run', '未能运行'),
    ...notPassed('unchecked', 'could not be checked', '无法检查'),
    ...measures.flatMap((measure) => changeIn(measure, watched)),
    ...shares.flatMap((ratio) => outOfRange(ratio, ranges, results)),
    ...ceilingsOf(ranges).flatMap((ceiling) => overCeiling(ceiling, results)),
  ];
}
