import { percentText } from '../release/measure-names';
import { badness, type Evidence, type Reading, readingOf, SYMPTOMS, type Symptom } from './evidence';

const FEWEST = 5;
const STANDARD_ERRORS = 2;

function isWorse(now: Reading, then: Reading, symptom: Symptom): boolean {
  const [after, before] = [badness(now, symptom), badness(then, symptom)];
  const { unit } = SYMPTOMS[symptom];
  if (unit === 'distance') return after > before + 0.1;
  if (unit === 'score') return after > before + 0.4;
  if (unit !== 'share') return after > 1.3 * before;
  const pooled = (now.sum + then.sum) / (now.total + then.total);
  return after - before > STANDARD_ERRORS * Math.sqrt(pooled * (1 - pooled) * (1 / now.total + 1 / then.total));
}

/** Whether the symptom came with the release. If the new bundle was at first as good as the old one, it did not. */
export function cameWithRelease({ symptom, now, baseline }: Evidence): 'yes' | 'no' | 'unknown' {
  const [current, before, earlier] = [now, baseline?.before, baseline?.earlier].map((figures) =>
    readingOf(figures, symptom),
  ) as [Reading, Reading, Reading];
  if (current.total < FEWEST) return 'unknown';
  const wasBadAtOnce = before.total >= FEWEST && earlier.total >= FEWEST && isWorse(earlier, before, symptom);
  if (!wasBadAtOnce && earlier.total >= FEWEST && isWorse(current, earlier, symptom)) return 'no';
  if (before.total < FEWEST) return 'unknown';
  return isWorse(current, before, symptom) ? 'yes' : 'no';
}

export function readingText({ sum, total }: Reading, symptom: Symptom): string {
  const value = sum / total;
  const { unit } = SYMPTOMS[symptom];
  if (unit === 'share') return percentText(value);
  if (unit === 'milliseconds') return `${Math.round(value)} ms`;
  return unit === 'perSecond' ? `${value.toFixed(1)}/s` : value.toFixed(2);
}
