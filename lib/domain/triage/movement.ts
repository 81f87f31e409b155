import { percentText } from '../release/measure-names';
import { badness, type Question, readingOf, type SymptomReading, type TriageEvidence, unitOf } from './evidence';

const FEWEST = 5;
const STANDARD_ERRORS = 2;
/** Failures that the provider answers for. A request that it rejects, or an empty reply, may be the prompt's doing. */
const OUTAGE =
  /^model_(unreachable|failed|cut_off|malformed|timeout|rate_limited|no_credit|forbidden|unauthorized|not_found|not_configured|breaker_open)$/;

function isWorse(now: SymptomReading, then: SymptomReading, { symptom, worse }: Question): boolean {
  const [after, before] = [badness(now, symptom, worse), badness(then, symptom, worse)];
  const unit = unitOf(symptom);
  if (unit === 'distance') return after > before + 0.1;
  if (unit === 'score') return after > before + 0.4;
  if (unit !== 'share') return after > 1.3 * before;
  const pooled = (now.sum + then.sum) / (now.total + then.total);
  return after - before > STANDARD_ERRORS * Math.sqrt(pooled * (1 - pooled) * (1 / now.total + 1 / then.total));
}

const added = (readings: SymptomReading[]): SymptomReading =>
  readings.reduce((all, one) => ({ sum: all.sum + one.sum, total: all.total + one.total }), { sum: 0, total: 0 });

/** The readings before and after the step at which they rose most clearly: a least-squares change point. */
function splitAtRise(steps: SymptomReading[], { symptom, worse }: Question) {
  const splits = steps
    .map((_, at) => ({ earlier: added(steps.slice(0, at)), later: added(steps.slice(at)) }))
    .filter(({ earlier, later }) => Math.min(earlier.total, later.total) >= FEWEST);
  const rise = ({ earlier, later }: (typeof splits)[number]) =>
    (badness(later, symptom, worse) - badness(earlier, symptom, worse)) /
    Math.sqrt(1 / earlier.total + 1 / later.total);
  return splits.sort((one, other) => rise(other) - rise(one))[0];
}

/** Most failures are the provider's own, on models and settings that the release left alone, and spare no bundle. */
function isProviderOutage({ symptom, now, recent, baseline }: TriageEvidence): boolean {
  if (symptom !== 'error' || !baseline?.hasSameModels) return false;
  const lean = recent.errors.reduce((sum, { name, count }) => sum + (OUTAGE.test(name) ? count : -count), 0);
  const { meanwhile } = baseline;
  const isSpared = meanwhile.total >= FEWEST && isWorse(readingOf(now, symptom), meanwhile, { symptom });
  return lean > 0 && !isSpared;
}

/** Whether the symptom came with the release. If the new bundle was at first as good as the old one, it did not. */
export function cameWithRelease(evidence: TriageEvidence): 'yes' | 'no' | 'unknown' {
  const { symptom, now, baseline } = evidence;
  if (isProviderOutage(evidence)) return 'no';
  const [current, before] = [readingOf(now, symptom), readingOf(baseline?.before, symptom)];
  if (current.total < FEWEST) return 'unknown';
  const split = splitAtRise(baseline?.steps.map((step) => readingOf(step, symptom)) ?? [], evidence);
  const wasBadAtOnce = split && before.total >= FEWEST && isWorse(split.earlier, before, evidence);
  if (split && !wasBadAtOnce && isWorse(split.later, split.earlier, evidence)) return 'no';
  if (before.total < FEWEST) return 'unknown';
  return isWorse(current, before, evidence) ? 'yes' : 'no';
}

export function readingText({ sum, total }: SymptomReading, symptom: string): string {
  const value = sum / total;
  const unit = unitOf(symptom);
  if (unit === 'share') return percentText(value);
  if (unit === 'milliseconds') return `${Math.round(value)} ms`;
  return unit === 'perSecond' ? `${value.toFixed(1)}/s` : value.toFixed(2);
}
