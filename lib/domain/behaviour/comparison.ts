import type { Sample } from './finding';
import { FEWEST_REPLIES } from './repeats';

/** A sum over some units, of those that a deal gives to the candidate. */
export type Statistic = {
  units: number[];
  values: number[];
  /** When the deal is random, the sum's mean is `base + rate * weight`. */
  base: number;
  rate: number;
  variance: number;
  /** The variance of a count of independent replies that tells as much. */
  information: number;
  /** On the scale of χ², and negative where the candidate has less. `weight` is that of all the candidate's units. */
  score(sum: number, weight: number): number;
};

/** How two sides are compared. Replies are numbered through, live's first. A unit is what a shuffle moves whole. */
export type Comparison = {
  samples: Sample[];
  liveTotal: number;
  candidateTotal: number;
  /** The other side's reply to the same question, where the replies come in pairs. */
  partnerOf?(reply: number): number;
  unitWeights: number[];
  /** 1 for each unit that is the candidate's, or for each pair that is the right way round. */
  actual: Uint8Array;
  shuffle(deal: Uint8Array, random: () => number): void;
  /** For something that these replies have. It scores 0 unless one side's odds are `odds` times the other's. */
  ofShare(replies: number[], odds: number): Statistic;
  /** For a number that each reply has, or NaN. */
  ofMean(values: number[]): Statistic;
};

const NO_EVIDENCE: Statistic = { units: [], values: [], base: 0, rate: 0, variance: 0, information: 0, score: () => 0 };

const term = (seen: number, expected: number) => (seen > 1e-9 ? 2 * seen * Math.log(seen / expected) : 0);

/** The likelihood ratio (G) of a split into `a` and `b`, where `a` should have this share. Unlike z, it favours 15 to 0. */
export const splitScore = (a: number, b: number, share: number) =>
  term(a, (a + b) * share) + term(b, (a + b) * (1 - share));

const sumOf = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
const squaresOf = (values: number[]) => values.reduce((sum, value) => sum + value * value, 0);

function normal(values: number[], mean: number, variance: number): Statistic {
  if (!(variance > 1e-12)) return NO_EVIDENCE;
  const score = (sum: number) => ((sum - mean) * Math.abs(sum - mean)) / variance;
  return { units: [...values.keys()], values, base: mean, rate: 0, variance, information: 0, score };
}

/** Adds up by unit, and lists the units whose sum is not 0. */
function summer(units: number, unitOf: (reply: number) => number, amountOf: (reply: number) => number) {
  const sums = new Float64Array(units);
  return (replies: number[]) => {
    for (const reply of replies) (sums[unitOf(reply)] as number) += amountOf(reply);
    const summed = { units: [] as number[], values: [] as number[] };
    for (const reply of replies) {
      const unit = unitOf(reply);
      if (!sums[unit]) continue;
      summed.units.push(unit);
      summed.values.push(sums[unit]);
      sums[unit] = 0;
    }
    return summed;
  };
}

/** Only the pairs that differ count, and a shuffle swaps each pair's sides or leaves them. */
export function comparePairs(live: Sample[], candidate: Sample[]): Comparison {
  const pairs = live.length;
  const sumByPair = summer(
    pairs,
    (reply) => reply % pairs,
    (reply) => (reply < pairs ? -1 : 1),
  );
  return {
    samples: [...live, ...candidate],
    liveTotal: pairs,
    candidateTotal: pairs,
    partnerOf: (reply) => (reply + pairs) % (2 * pairs),
    unitWeights: live.map(() => 1),
    actual: new Uint8Array(pairs).fill(1),
    shuffle(deal, random) {
      for (let pair = 0; pair < pairs; pair++) deal[pair] = random() < 0.5 ? 1 : 0;
    },
    ofShare(replies, odds) {
      const { units, values } = sumByPair(replies);
      if (units.length < FEWEST_REPLIES) return NO_EVIDENCE;
      const lostAtFirst = (units.length - sumOf(values)) / 2;
      function score(sum: number) {
        const gained = sum + lostAtFirst;
        const lost = units.length - gained;
        if (gained < odds * lost && lost < odds * gained) return 0;
        return Math.sign(gained - lost) * splitScore(gained, lost, 0.5);
      }
      const variance = units.length / 4;
      return { units, values, base: units.length / 2 - lostAtFirst, rate: 0, variance, information: variance, score };
    },
    ofMean(values) {
      const differences = live.map((_, pair) => (values[pairs + pair] as number) - (values[pair] as number) || 0);
      return normal(differences, sumOf(differences) / 2, squaresOf(differences) / 4);
    },
  };
}

/** A shuffle deals out customers. One with n replies weighs √n, so that no talkative customer makes a finding. */
export function compareCustomers(live: Sample[], candidate: Sample[]): Comparison {
  const sizes: number[] = [];
  function unitsOf(samples: Sample[]) {
    const known = new Map<string | number, number>();
    return samples.map(({ customer }, at) => {
      const unit = known.get(customer || at) ?? sizes.length;
      known.set(customer || at, unit);
      sizes[unit] = (sizes[unit] ?? 0) + 1;
      return unit;
    });
  }
  const liveUnits = unitsOf(live);
  const inLive = sizes.length;
  const unitOf = [...liveUnits, ...unitsOf(candidate)];
  const [all, unitWeights] = [sizes.length, sizes.map(Math.sqrt)];
  const [total, balance] = [sumOf(unitWeights), (inLive * (all - inLive)) / all ** 2];
  const weightOf = (reply: number) => 1 / (unitWeights[unitOf[reply] as number] as number);
  const sumByCustomer = summer(all, (reply) => unitOf[reply] as number, weightOf);
  return {
    samples: [...live, ...candidate],
    liveTotal: live.length,
    candidateTotal: candidate.length,
    unitWeights,
    actual: new Uint8Array(all).fill(1, inLive),
    shuffle(deal, random) {
      for (let unit = 0, left = all - inLive; unit < all; unit++) {
        deal[unit] = random() * (all - unit) < left ? 1 : 0;
        left -= deal[unit] as number;
      }
    },
    ofShare(replies, odds) {
      const { units, values } = sumByCustomer(replies);
      const having = sumOf(values);
      const rate = having / total;
      const spread = squaresOf(values) - 2 * rate * replies.length + rate ** 2 * unitOf.length;
      if (units.length < FEWEST_REPLIES || spread < 1e-6) return NO_EVIDENCE;
      // Rao and Scott's correction: how much more customers differ than independent replies would.
      const designEffect = spread / (total * rate * (1 - rate));
      function score(sum: number, weight: number) {
        const [inOther, without] = [having - sum, weight - sum];
        const otherWithout = total - weight - inOther;
        const [up, down] = [sum * otherWithout, inOther * without];
        if (up < odds * down && down < odds * up) return 0;
        const g = splitScore(sum, inOther, weight / total) + splitScore(without, otherWithout, weight / total);
        return (Math.sign(up - down) * g) / designEffect;
      }
      const variance = balance * spread;
      return { units, values, base: 0, rate, variance, information: variance / designEffect ** 2, score };
    },
    ofMean(values) {
      const known = values.filter((value) => !Number.isNaN(value));
      const [mean, sums] = [sumOf(known) / known.length, sizes.map(() => 0)];
      for (const [reply, unit] of unitOf.entries())
        (sums[unit] as number) += ((values[reply] as number) - mean || 0) * weightOf(reply);
      const centre = sumOf(sums) / all;
      const centred = sums.map((sum) => sum - centre);
      return normal(centred, 0, (balance * squaresOf(centred) * all) / (all - 1));
    },
  };
}
