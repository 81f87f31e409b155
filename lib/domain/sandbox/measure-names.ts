import { RATIOS } from '../ratio/descriptions';
import type { RatioName } from '../ratio/ratio';
import type { Wording } from '../wording';

type Unit = 'share' | 'number' | 'milliseconds' | 'money';
type About = { name: Wording; unit: Unit; higherIsBetter?: true };

const ABOUT = {
  passed: { name: { en: 'Cases passed', zh: '用例通过率' }, unit: 'share', higherIsBetter: true },
  error: { name: { en: 'Could not run', zh: '未能运行' }, unit: 'share' },
  drift: { name: { en: 'Drift', zh: '偏离度' }, unit: 'number' },
  unsupported: { name: { en: 'Unsupported claims', zh: '无依据的说法' }, unit: 'share' },
  quality: { name: { en: 'Quality, 1 to 5', zh: '质量评分（1–5）' }, unit: 'number', higherIsBetter: true },
  inputTokens: { name: { en: 'Input tokens', zh: '输入 token' }, unit: 'number' },
  outputTokens: { name: { en: 'Output tokens', zh: '输出 token' }, unit: 'number' },
  latency: { name: RATIOS.latency.name, unit: 'milliseconds' },
  cost: { name: { en: 'Cost of 1,000 replies', zh: '每千条回复的成本' }, unit: 'money' },
} satisfies Record<string, About>;

/** What a sandbox report compares beside the ratios that are shares. */
export const MEASURES: Record<keyof typeof ABOUT, About> = ABOUT;

/** The name and unit of a report's measure. An own ratio brings its name along, since its definition may be gone. */
export const aboutMeasure = ({ name, label }: { name: string; label?: Wording }): About =>
  MEASURES[name as keyof typeof ABOUT] ?? { name: label ?? RATIOS[name as RatioName].name, unit: 'share' };
