import { cutBlocks } from '@/lib/domain/release/blocks';
import { decide } from '@/lib/domain/release/decide';
import { planOf } from '@/lib/domain/release/plan';
import { DEFAULT_CANARY, DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { METRICS, newEvidence } from '@/lib/domain/release/watch';
import { median } from '../support/median.mjs';
import { seeded } from '../support/random.mjs';
import { RATES, SCENARIOS } from './scenarios.mjs';

const HOUR = 3_600_000;
const NAMES = Object.keys(RATES);
const POLICY = { ...DEFAULT_POLICIES.production, canary: { ...DEFAULT_CANARY, steps: [5, 20, 50] } };

/** The first conversations that start between two moments. `events` has one bit for each metric. */
function arrive(scenario, random, phase, from, to, percent) {
  const { perHour = 1200, drift = 0.2, outage, lost = 0 } = scenario;
  const hour = from / HOUR;
  const wave = Math.sin(phase + (2 * Math.PI * hour) / 24);
  const live = { ...RATES, ...scenario.rates };
  const arms = [live, hour >= (scenario.from ?? 0) ? { ...live, ...scenario.canary } : live];
  const rates = arms.map((arm) => NAMES.map((name) => arm[name] * (1 + drift * wave)));
  const added = NAMES.map((name) => (outage && hour >= outage.from && hour < outage.to && outage.rates[name]) || 0);
  const gap = () => (-Math.log(1 - random()) * HOUR) / (perHour * (1 + wave / 2));
  const units = [];
  for (let startedAt = from + gap(); startedAt < to; startedAt += gap()) {
    const canary = random() < percent / 100;
    const proneness = random() < 0.2 ? 2 : 0.75;
    let events = 0;
    for (let bit = 0; bit < NAMES.length; bit++)
      if (random() >= (1 - rates[Number(canary)][bit] * proneness) * (1 - added[bit])) events |= 1 << bit;
    if (!(canary && lost && random() < lost)) units.push({ startedAt, canary, events });
  }
  // Of all that user's conversations, only the first is a unit.
  if (scenario.heavyUser && from === 0)
    units.unshift({ startedAt: 0, canary: random() < percent / 100, events: Number(random() < 0.2) });
  return units;
}

function cellOf({ block, members }, bit) {
  const cell = { n1: block.units[0], n0: block.units[1], x1: 0, x0: 0 };
  for (const { canary, events } of members) if (events & (1 << bit)) cell[canary ? 'x1' : 'x0']++;
  return cell;
}

function rollOut(scenario, seed) {
  const random = seeded(seed);
  const phase = 2 * Math.PI * random();
  const plan = planOf(POLICY, { kind: scenario.plan ?? 'standard' }, true);
  const shares = [{ at: 0, percent: plan.steps[0].percent }];
  const evidence = newEvidence({ metrics: NAMES }, true);
  const blocks = [];
  const scored = NAMES.map(() => 0);
  let [waiting, exposed] = [[], 0];
  for (let now = plan.look; ; now += plan.look) {
    const { at: stepSince, percent } = shares.at(-1);
    const arrivals = arrive(scenario, random, phase, now - plan.look, now, percent);
    if (now / HOUR > (scenario.from ?? 0)) exposed += arrivals.filter(({ canary }) => canary).length;
    waiting = waiting.concat(arrivals);
    // As on the server, a block is cut when its first window has passed.
    for (const cut of cutBlocks(waiting, { shares, look: plan.look, until: now - plan.window, flush: false })) {
      waiting = waiting.slice(cut.members.length);
      evidence.addDraws(cut.block.percent / 100, ...cut.block.draws);
      blocks.push(cut);
    }
    for (const [bit, name] of NAMES.entries()) {
      while (blocks[scored[bit]]?.block.endsAt + METRICS[name].window * plan.window <= now)
        evidence.addOutcomes(name, cellOf(blocks[scored[bit]++], bit));
    }
    const decision = decide({ plan, percent, startedAt: 0, stepSince }, evidence, now);
    if (decision.do === 'advance') shares.push({ at: now, percent: decision.percent });
    else if (decision.do !== 'continue') return { end: decision.do, hours: now / HOUR, exposed };
  }
}

export function simulate(rollouts, only) {
  const rows = Object.entries(SCENARIOS).flatMap(([name, scenario], place) => {
    if (only.length && !only.includes(name)) return [];
    const runs = Array.from({ length: rollouts }, (_, run) =>
      rollOut(scenario, Math.imul(place * rollouts + run + 1, 0x2545f491)),
    );
    const ending = (end) => runs.filter((run) => run.end === end);
    const share = (end) => Number(((100 * ending(end).length) / rollouts).toFixed(1));
    const row = {
      'rollback %': share('rollback'),
      'promote %': share('promote'),
      'hold %': share('hold'),
      'undecided %': share('undecided'),
      ...(ending('promote').length && {
        'hours to promote': Number(median(ending('promote').map(({ hours }) => hours)).toFixed(1)),
      }),
      ...(scenario.canary && { exposed: median(runs.map(({ exposed }) => exposed)) }),
    };
    return [[name, row]];
  });
  return Object.fromEntries(rows);
}
