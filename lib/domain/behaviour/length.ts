import type { Chance } from './chance';
import type { Comparison } from './comparison';
import { type ExamplePicker, exampleOf } from './examples';
import type { Finding } from './finding';

/** A smaller change is not worth a sentence, however sure. */
const LEAST_RATIO = 1.15;
const RISK = 0.006;

/** Each side's mean of the values that are not NaN. */
export function meansOf({ liveTotal, partnerOf }: Comparison, values: number[]): { live: number; candidate: number } {
  const known = partnerOf ? values.map((value, reply) => value + 0 * (values[partnerOf(reply)] as number)) : values;
  const [live = 0, candidate = 0] = [known.slice(0, liveTotal), known.slice(liveTotal)].map((side) => {
    const numbers = side.filter((value) => !Number.isNaN(value));
    return numbers.reduce((sum, value) => sum + value, 0) / numbers.length;
  });
  return { live, candidate };
}

export type LengthChange = { live: number; candidate: number; score: number };

/** Compares geometric means, which one huge reply hardly moves. Empty replies are a finding of their own. */
export function changeOfLength(comparison: Comparison, chance: Chance, lengths: number[]): LengthChange | undefined {
  const logs = lengths.map((length) => (length > 0 ? Math.log(length) : Number.NaN));
  const { live, candidate } = meansOf(comparison, logs);
  if (!(Math.abs(candidate - live) >= Math.log(LEAST_RATIO))) return;
  const statistic = comparison.ofMean(logs);
  const score = chance.scoreOf(statistic);
  const strength = score * Math.sign(candidate - live);
  const change = { live: Math.round(Math.exp(live)), candidate: Math.round(Math.exp(candidate)), score };
  return change.live !== change.candidate && chance.testOf([statistic].values(), RISK)(strength) ? change : undefined;
}

export function lengthFinding(comparison: Comparison, pick: ExamplePicker, { live, candidate }: LengthChange): Finding {
  const { samples, liveTotal, candidateTotal, partnerOf } = comparison;
  const lengthOf = (reply: number) => samples[reply]?.reply.length || 1;
  const distance = (reply: number) => Math.abs(Math.log(lengthOf(reply) / (reply < liveTotal ? live : candidate)));
  const oddness = (reply: number) => distance(reply) + (partnerOf ? distance(partnerOf(reply)) : 0);
  const typical = [...samples.keys()].sort((a, b) => oddness(a) - oddness(b));
  const typicalLive = typical.filter((reply) => reply < liveTotal);
  const examples = pick(
    typical.filter((reply) => reply >= liveTotal),
    (other, reply) => (lengthOf(reply) - lengthOf(other)) * (candidate - live) > 0,
  ).map((example, at) => ({ ...exampleOf(comparison, [typicalLive[at]]), ...example }));
  return { kind: 'length', live, candidate, liveTotal, candidateTotal, examples };
}
