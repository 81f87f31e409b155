import { backstopOf, liveArmSmallSince } from '@/lib/domain/release/backstop';
import { asHarm, canaryProbability, cutBlocks, reassignmentsOf } from '@/lib/domain/release/blocks';
import { decide } from '@/lib/domain/release/decide';
import { LONG_WINDOWS } from '@/lib/domain/release/metrics';
import { rolloutPlanOf } from '@/lib/domain/release/plan';
import { DEFAULT_CANARY, DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { metricsOf, newEvidence } from '@/lib/domain/release/watch';
import { median } from '../support/median.mjs';
import { seeded } from '../support/random.mjs';
import { Activity } from './activity.mjs';
import { RATES, SCENARIOS } from './scenarios.mjs';

const HOUR = 3_600_000;
const POLICY = { ...DEFAULT_POLICIES.production, canary: { ...DEFAULT_CANARY, steps: [5, 20, 50] } };

const RETURNS_AFTER = HOUR / 3;
/** Each own ratio belongs to a topic, as each conversation does. Within its topic it is five times as common as outside. */
const TOPICS = 4;
const [ON_TOPIC, OFF_TOPIC] = [2.5, 0.5];

/** Gives the conversations that start between two moments, in order. `events` lists places in `metrics`. */
function trafficOf(scenario, metrics, random) {
  const { perHour = 1200, drift = 0.2, outage, lost = 0, returns, own = [] } = scenario;
  const phase = 2 * Math.PI * random();
  const newcomer = () => ({ bucket: 100 * random(), proneness: random() < 0.2 ? 2 : 0.75 });
  const regulars = Array.from({ length: scenario.regulars ?? 0 }, newcomer);
  const heavyUser = scenario.heavyUser && newcomer();
  const comingBack = [];
  const names = metrics.map(({ id }) => id);
  const live = { ...RATES, ...Object.fromEntries(own.map(({ id, rate }) => [id, rate])), ...scenario.rates };
  const firstOwn = names.length - own.length;
  return (from, to, percent) => {
    const hour = from / HOUR;
    const wave = Math.sin(phase + (2 * Math.PI * hour) / 24);
    const arms = [live, hour >= (scenario.from ?? 0) ? { ...live, ...scenario.canary } : live];
    const rates = arms.map((arm) => names.map((name) => arm[name] * (1 + drift * wave)));
    const added = names.map((name) => (outage && hour >= outage.from && hour < outage.to && outage.rates[name]) || 0);
    const gap = () => (-Math.log(1 - random()) * HOUR) / (perHour * (1 + wave / 2));
    const conversations = [];
    // `customer` is set only for those who may come more than once.
    function converse(startedAt, { bucket, proneness }, customer, atRisk) {
      const canary = bucket < percent;
      const exposed = canary && atRisk;
      const events = customer && customer === heavyUser && random() < 0.2 ? [names.indexOf('error')] : [];
      const topic = own.length && Math.floor(random() * TOPICS);
      for (let event = 0; event < names.length; event++) {
        const onTopic = event < firstOwn ? 1 : event % TOPICS === topic ? ON_TOPIC : OFF_TOPIC;
        const rate = Math.min(1, rates[Number(exposed)][event] * proneness * onTopic);
        if (random() >= (1 - rate) * (1 - added[event]) && events[0] !== event) events.push(event);
      }
      if (!(canary && lost && random() < lost)) conversations.push({ startedAt, canary, events, customer, exposed });
    }
    for (let startedAt = from + gap(); startedAt < to; startedAt += gap()) {
      const person = regulars.length ? regulars[Math.floor(random() * regulars.length)] : newcomer();
      const willReturn = returns && random() < returns;
      converse(startedAt, person, regulars.length || willReturn ? person : undefined, !returns);
      if (willReturn) comingBack.push([startedAt + RETURNS_AFTER, person]);
      if (heavyUser && random() < 0.1) converse(startedAt, heavyUser, heavyUser, true);
    }
    while (comingBack[0]?.[0] < to) {
      const [startedAt, person] = comingBack.shift();
      converse(startedAt, person, person, true);
    }
    return returns ? conversations.sort((one, other) => one.startedAt - other.startedAt) : conversations;
  };
}

function cellOf({ block, members }, event) {
  const cell = { n1: block.units[0], n0: block.units[1], x1: 0, x0: 0 };
  for (const { canary, events } of members) if (events.includes(event)) cell[canary ? 'x1' : 'x0']++;
  return cell;
}

/** The queue in which a conversation waits for its block: 0 for a new customer, else that of the latest rise. */
function queueOf({ customer }, redraws) {
  if (!customer) return 0;
  const { countedIn } = customer;
  customer.countedIn = redraws.length;
  if (countedIn === undefined) return 0;
  if (countedIn < redraws.length && customer.bucket >= redraws.at(-1).floor) return redraws.length;
}

function rollOut(scenario, seed) {
  const metrics = metricsOf({ metrics: Object.keys(RATES), definitions: scenario.own });
  const traffic = trafficOf(scenario, metrics, seeded(seed));
  const plan = rolloutPlanOf(POLICY, { kind: scenario.plan ?? 'standard' }, true);
  const { look, window } = plan;
  const recent = (LONG_WINDOWS * window) / look;
  const shares = [{ at: 0, percent: scenario.shares?.[0] ?? plan.steps[0].percent }];
  const before = liveArmSmallSince(shares) === undefined ? undefined : new Activity(metrics, recent);
  for (let at = -24 * HOUR; before && at < 0; at += look) before.add(traffic(at, at + look, 0));
  const evidence = newEvidence(metrics, true);
  const [blocks, queues] = [[], []];
  const scored = metrics.map(() => 0);
  let [activity, exposed] = [new Activity(metrics, recent), 0];
  for (let now = look; ; now += look) {
    const { at: stepSince, percent } = shares.at(-1);
    const conversations = traffic(now - look, now, percent);
    if (now / HOUR > (scenario.from ?? 0)) exposed += conversations.filter((each) => each.exposed).length;
    activity.add(conversations);
    const redraws = reassignmentsOf(shares);
    queues[redraws.length] ??= [];
    for (const conversation of conversations) queues[queueOf(conversation, redraws)]?.push(conversation);
    for (const [place, queue] of queues.entries()) {
      // As on the server, a block is cut when its first window has passed.
      const timing = { shares, look, until: now - window, flush: false, floor: redraws[place - 1]?.floor };
      for (const cut of cutBlocks(queue, timing)) {
        queue.splice(0, cut.members.length);
        evidence.addDraws(canaryProbability(cut.block), ...cut.block.draws);
        blocks.push(cut);
      }
    }
    for (const [event, metric] of metrics.entries()) {
      while (blocks[scored[event]]?.block.endsAt + metric.window * window <= now)
        evidence.addOutcomes(metric.id, asHarm(metric, cellOf(blocks[scored[event]++], event)));
    }
    const periodOf = (looks) => ({ tally: activity.tally(looks), before: before?.tally(looks) });
    const { length } = activity.looks;
    const backstop = backstopOf(metrics, periodOf(length), periodOf(Math.min(length, recent)));
    const decision = decide({ plan, percent, startedAt: 0, stepSince }, evidence, now, backstop);
    if (!['advance', 'continue'].includes(decision.do)) return { end: decision.do, hours: now / HOUR, exposed };
    const next = scenario.shares?.[now / HOUR] ?? decision.percent;
    if (next === undefined) continue;
    shares.push({ at: now, percent: next });
    activity = new Activity(metrics, recent);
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
