import { type Estimate, wilson } from '../statistics/wilson';

/** On the turns that the judge flags, and on the others, people must agree at least this often, with 95% confidence. */
export const LEAST_AGREEMENT = 0.7;
/** The fewest that can show it. */
export const FEWEST_LABELS = 10;
/** Only the latest count, so that a judge which has got worse cannot rest on old labels. */
const MOST_LABELS = 100;

/** A label that is `carried` was given for an earlier wording, or drawn under another model's verdict. */
export type Comparison = { judged: boolean; met: boolean; source: 'drawn' | 'picked' | 'carried' };

export type Trust = 'unmeasured' | 'poor' | 'good';
export type SideAgreement = Estimate & { labels: number; agreed: number; trust: Trust; missing: number };
export type Agreement = { trust: Trust; flagged: SideAgreement; unflagged: SideAgreement; missing: number };

const countAgreed = (labels: Comparison[]) => labels.filter(({ judged, met }) => judged === met).length;

/** Labels that were not drawn for this judge may be a lucky choice, so together they never outweigh those that were. */
function weigh(labels: Comparison[]) {
  const drawn = labels.filter(({ source }) => source === 'drawn');
  const others = labels.filter(({ source }) => source !== 'drawn');
  const weight = Math.min(1, drawn.length / (others.length || 1));
  const size = drawn.length + Math.min(drawn.length, others.length);
  const rate = size && Math.min(1, (countAgreed(drawn) + weight * countAgreed(others)) / size);
  const estimate = wilson(rate, size);
  return { ...estimate, size, isGood: size >= FEWEST_LABELS && estimate.low >= LEAST_AGREEMENT };
}

/** How many more labels would settle it, if the judge agreed with them all. */
function missingFor(labels: Comparison[]) {
  const more = [...labels];
  while (!weigh(more).isGood && more.length < labels.length + MOST_LABELS)
    more.push({ judged: true, met: true, source: 'drawn' });
  return more.length - labels.length;
}

function agreementOnSide(all: Comparison[]): SideAgreement {
  const latest = all.slice(0, MOST_LABELS);
  const fresh = latest.filter(({ source }) => source !== 'carried');
  // A rewording may have changed the meaning, so carried labels can only help.
  const labels = missingFor(fresh) < missingFor(latest) ? fresh : latest;
  const { size, isGood, ...estimate } = weigh(labels);
  const isPoor = size >= FEWEST_LABELS && estimate.rate < LEAST_AGREEMENT;
  const trust = isGood ? 'good' : isPoor ? 'poor' : 'unmeasured';
  return { ...estimate, labels: labels.length, agreed: countAgreed(labels), trust, missing: missingFor(labels) };
}

/** Each verdict is measured by itself, or always saying no would do for a rare behaviour. The latest label comes first. */
export function agreementOf(labels: Comparison[]): Agreement {
  const flagged = agreementOnSide(labels.filter(({ judged }) => judged));
  const unflagged = agreementOnSide(labels.filter(({ judged }) => !judged));
  const sides = [flagged.trust, unflagged.trust];
  const trust = sides.includes('poor') ? 'poor' : sides.includes('unmeasured') ? 'unmeasured' : 'good';
  return { trust, flagged, unflagged, missing: flagged.missing + unflagged.missing };
}
