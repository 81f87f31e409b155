import type { RequestListener, ServerResponse } from 'node:http';
import type { Metric } from '@/lib/adapters/telemetry/prometheus';
import type { Platform } from '@/lib/serving/platform/services';

type ReplicaStatus = 'starting' | 'ready' | 'degraded' | 'draining';

function answer(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

export const answerLiveness: RequestListener = (_, response) => answer(response, 200, { status: 'ok' });

/** A degraded replica is ready. Were it not, an outage of the database would take every replica out of service. */
export const createReadiness =
  ({ spool }: Platform, statusOf: () => ReplicaStatus): RequestListener =>
  (_, response) => {
    const [serving, cause] = [statusOf(), spool.recentLoss()];
    const status = serving === 'ready' && cause ? 'degraded' : serving;
    answer(response, status === 'ready' || status === 'degraded' ? 200 : 503, { status, cause, spool: spool.state() });
  };

/** Of the replica that is asked, and to be had without the database. */
export function replicaMetrics({ link, spool }: Pick<Platform, 'link' | 'spool'>): Metric[] {
  const { bytes, limitBytes, records, lost, shortened } = spool.state();
  const metrics: [string, Metric['type'], string, number][] = [
    ['degraded', 'gauge', '1 while this replica does without the database.', Number(link.degraded)],
    ['spool_bytes', 'gauge', 'The size of the spool.', bytes],
    ['spool_limit_bytes', 'gauge', 'The most that the spool may hold.', limitBytes],
    ['spool_records', 'gauge', 'Records that wait for the database.', records],
    ['spool_lost_records_total', 'counter', 'Records that the spool could not keep.', lost],
    ['traces_shortened_total', 'counter', 'Traces that were shortened, so that their turns could be kept.', shortened],
  ];
  return metrics.map(([name, type, help, value]) => ({
    name: `reins_${name}`,
    type,
    help,
    values: [{ labels: {}, value }],
  }));
}
