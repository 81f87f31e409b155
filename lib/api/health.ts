import { type IncomingMessage, type OutgoingHttpHeaders, type RequestListener, ServerResponse } from 'node:http';
import type { Metric } from '@/lib/adapters/telemetry/prometheus';
import type { Platform } from '@/lib/serving/platform/services';
import { INERT } from './security-headers';

export type Status = 'starting' | 'ready' | 'degraded' | 'draining';

const DEGRADED: [string, string][] = [
  ['x-reins-degraded', 'true'],
  ['x-reins-status', 'degraded'],
];

type Head = OutgoingHttpHeaders | [string, string][] | string | undefined;

/** The class of every response, so that whatever route writes it, it is inert and says how the replica is. */
export function responsesFor(replica: { isDegraded(): boolean; isDraining(): boolean }) {
  return class extends ServerResponse<IncomingMessage> {
    override writeHead(status: number, ...rest: unknown[]) {
      // Or a busy caller would keep sending on a connection that is about to close.
      if (replica.isDraining()) this.shouldKeepAlive = false;
      const added = replica.isDegraded() ? [...INERT, ...DEGRADED] : INERT;
      const head = rest[0] as Head;
      // Node cannot join a list of pairs with headers that were set one by one.
      if (Array.isArray(head) && Array.isArray(head[0])) rest[0] = [...head, ...added];
      else for (const [name, value] of added) if (!this.hasHeader(name)) this.setHeader(name, value);
      return super.writeHead(status, ...(rest as []));
    }
  };
}

function answer(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

export const answerLiveness: RequestListener = (_, response) => answer(response, 200, { status: 'ok' });

/** A degraded replica is ready. Were it not, an outage of the database would take every replica out of service. */
export const createReadiness =
  ({ spool }: Platform, statusOf: () => Status): RequestListener =>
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
