import type { Prompt } from '../prompt/schema';
import type { ShareName } from '../prompt/sections/ratios';
import { RATIOS } from '../ratio/descriptions';
import { percentText } from '../release/measure-names';
import { sum } from '../statistics/averages';
import type { Wording } from '../wording';
import type { CaseOutcome } from './checks';
import { MEASURES } from './measure-names';
import type { Compared, SandboxMeasure } from './measures';

const MOST_DRIFT = 0.1;
const MOST_TOKENS = 1.1;
const BEHAVIOUR = ['emoji', 'repeat', 'refusedAction', 'contractFailure'];

type Risk = { code: string; message: Wording };
type Ranges = NonNullable<Prompt['ratios']>;

const risk = (code: string, en: string, zh: string): Risk[] => [{ code, message: { en, zh } }];

function riseIn({ name, live, candidate, verdict }: SandboxMeasure, ranges: Ranges): Risk[] {
  if (live === null || candidate === null || candidate <= live) return [];
  const { name: called, unit } = MEASURES[name];
  const [from, to] = [live, candidate].map((value) =>
    unit === 'share' ? percentText(value) : value.toFixed(name === 'drift' ? 2 : 0),
  );
  const rose = (code: string, en = '', zh = '') =>
    risk(code, `${called.en} rose from ${from} to ${to}.${en}`, `${called.zh}：从 ${from} 升到 ${to}。${zh}`);
  if (name === 'drift' && candidate - live > MOST_DRIFT)
    return rose('drift', ' Replies are further from the reference replies.', '回复离参考回复更远了。');
  if (name === 'unsupported')
    return verdict === 'worse'
      ? rose('unsupported')
      : rose('unsupported', ' That may be chance: read those replies.', '这可能是偶然，请查看相关回复。');
  if (verdict !== 'worse') return [];
  if (name.endsWith('Tokens') && candidate > live * MOST_TOKENS)
    return rose('tokens', ' Each reply costs more.', '每条回复的成本更高。');
  return BEHAVIOUR.includes(name) && ranges[name as ShareName]?.intended !== 'up' ? rose('ratio_up') : [];
}

function outOfRange(name: ShareName, { min = 0, max = 1 }: { min?: number; max?: number }, results: Compared[]) {
  const ratios = results.flatMap(({ candidate }) => candidate.measures[name] ?? []);
  const share = sum(ratios.map((ratio) => ratio.countBeforeGuards)) / sum(ratios.map(({ total }) => total));
  if (!(share < min || share > max)) return [];
  const [{ en, zh }, found, range] = [RATIOS[name].name, percentText(share), [min, max].map(percentText).join('–')];
  return risk(
    'out_of_range',
    `${en}: ${found} before guards, where the prompt accepts ${range}.`,
    `${zh}：防护前为 ${found}，而提示词接受的范围是 ${range}。`,
  );
}

/** What a signer should weigh, even where no regression was detected. */
export function risksOf(results: Compared[], measures: SandboxMeasure[], ranges: Ranges = {}): Risk[] {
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
    ...measures.flatMap((measure) => riseIn(measure, ranges)),
    ...Object.entries(ranges).flatMap(([name, range]) => outOfRange(name as ShareName, range, results)),
  ];
}
