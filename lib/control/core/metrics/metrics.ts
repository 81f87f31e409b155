import type { Database } from '@/lib/adapters/database/client';
import type { Metric, MetricSample } from '@/lib/adapters/telemetry/prometheus';
import { definitionsFor, readTallies } from '@/lib/control/core/ratios/figures';
import { readReplicas } from '@/lib/control/core/replicas/operations';
import { FIGURE_PARTS, type Figures, figuresOf, LATENCY, ratioIn, tallyIndexesOf } from '@/lib/domain/metrics/tally';
import { ceilTo } from '@/lib/domain/ratio/rollups';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import { readServing } from '@/lib/serving/releases/serving';

const DURATION = 'reins_turn_duration_seconds';

type Labels = MetricSample['labels'];
type Counter = [
  name: string,
  help: string,
  read: (figures: Figures, ratios: string[]) => [labels: Labels, value: number][],
];

const COUNTERS: Counter[] = [
  ['turns', 'Turns served.', ({ turns }) => [[{}, turns]]],
  [
    'ratio_events',
    'What each ratio counts, before and after the guards.',
    (figures, ratios) =>
      ratios.flatMap((ratio) => [
        [{ ratio, guards: 'before' }, ratioIn(figures, ratio).countBeforeGuards],
        [{ ratio, guards: 'after' }, ratioIn(figures, ratio).count],
      ]),
  ],
  [
    'ratio_base',
    'What each ratio is out of.',
    (figures, ratios) => ratios.map((ratio) => [{ ratio }, ratioIn(figures, ratio).total]),
  ],
  ['retries', 'Calls of a model that were tried again.', ({ retries }) => [[{}, retries]]],
  ['tokens', 'Tokens used.', ({ tokens }) => (['input', 'output'] as const).map((kind) => [{ kind }, tokens[kind]])],
  ['cost', 'Cost, in the currency of the price table.', ({ cost }) => [[{}, cost.amount]]],
  ['judged', 'Turns that the judge graded.', ({ unsupported }) => [[{}, unsupported.total]]],
  ['unsupported', 'Graded turns with an unsupported claim.', ({ unsupported }) => [[{}, unsupported.count]]],
];

function durationsOf(tally: number[], labels: Labels): MetricSample[] {
  let value = 0;
  const buckets = tallyIndexesOf('latencyBuckets').map((place, bucket) => {
    value += tally[place] ?? 0;
    const le = bucket === LATENCY.size - 1 ? '+Inf' : Number((LATENCY.upper(bucket) / 1000).toPrecision(4));
    return { metricName: `${DURATION}_bucket`, labels: { ...labels, le }, value };
  });
  return [
    ...buckets.filter((_, bucket) => (LATENCY.size - bucket) % 2 === 1),
    { metricName: `${DURATION}_sum`, labels, value: figuresOf(tally).ratios.latency.count / 1000 },
    { metricName: `${DURATION}_count`, labels, value },
  ];
}

/**
 * One environment's metrics, across all replicas. They are read from the rollups, so they cost a turn nothing and
 * survive a restart. Counters start again with each month, which keeps a scrape quick.
 */
export async function readMetrics(db: Database, place: { project: string; environment: string }): Promise<Metric[]> {
  const { project, environment } = place;
  const now = new Date();
  const period = { from: Date.UTC(now.getUTCFullYear(), now.getUTCMonth()), to: ceilTo(+now, 360) };
  const own = await definitionsFor(db, { project });
  const tallies = await readTallies(
    db,
    { ...place, ...period },
    ['prompt', 'arm', 'model'],
    undefined,
    FIGURE_PARTS,
    own,
  );
  const groups = tallies.map(({ prompt, arm, model, tally }) => ({
    labels: { ...place, prompt, arm },
    model,
    tally,
    figures: figuresOf(tally, own),
    // Latency has a histogram of its own.
    ratios: ratiosOf(own, prompt).flatMap(({ id }) => (id === 'latency' ? [] : id)),
  }));
  const alerts = await db.alert.findMany({
    where: { project, environment: { in: ['', environment] }, recoveredAt: null },
  });
  const served = (await readServing(db)).filter((one) => one.project === project && one.environment === environment);
  const replicas = await readReplicas(db, project);
  const waiting = await db.notice.count({ where: { project, state: 'waiting' } });

  const gauge = (name: string, help: string, samples: [Labels, number][]): Metric => ({
    name: `reins_${name}`,
    help,
    type: 'gauge',
    values: samples.map(([labels, value]) => ({ labels: { ...place, ...labels }, value })),
  });
  return [
    ...COUNTERS.map(([name, help, read]): Metric => {
      const values = groups.flatMap(({ labels, model, figures, ratios }) =>
        read(figures, ratios).map(([more, value]) => ({ labels: { ...labels, model, ...more }, value })),
      );
      return { name: `reins_${name}_total`, help, type: 'counter', values };
    }),
    {
      name: DURATION,
      help: 'Time to a whole reply.',
      type: 'histogram',
      values: groups.flatMap(({ tally, labels }) => durationsOf(tally, labels)),
    },
    gauge(
      'alerts_firing',
      'Alerts that have not recovered.',
      alerts.map(({ rule, subject }) => [{ rule, subject }, 1]),
    ),
    gauge(
      'breaker_open',
      "1 while a model's breaker is not closed on some replica.",
      [...(await readBreakers(db, project))].map(([model, { state }]) => [{ model }, Number(state !== 'closed')]),
    ),
    gauge(
      'canary_share',
      "The canary's share, from 0 to 1.",
      served.map(({ prompt, canary }) => [{ prompt }, (canary?.percent ?? 0) / 100]),
    ),
    gauge('replicas', 'Running replicas.', [[{}, replicas.length]]),
    gauge('replicas_behind', 'Replicas that do not serve what is released.', [
      [{}, replicas.filter(({ behind }) => behind).length],
    ]),
    gauge('notices_waiting', 'Messages in the outbox.', [[{}, waiting]]),
  ];
}
