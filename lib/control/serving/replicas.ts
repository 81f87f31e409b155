import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { operation } from '../operation';
import { listOf, Moment } from '../paging';
import { readServing } from '../releases/serving';
import type { Core } from '../services';

const HEARTBEAT_MS = 5000;
const GONE_AFTER_MS = 4 * HEARTBEAT_MS;
const GATHER_MS = 50;

const Holding = z.object({
  environment: z.string(),
  prompt: z.string(),
  live: z.string().optional().describe('The fingerprint that it really serves'),
  canary: z.string().optional(),
  error: z.string().optional().describe('Why the released bundle did not load'),
});
export type ServingReport = z.infer<typeof Holding> & { project: string };

/** Keeps this replica's row current. The function that it returns says that something may have changed. */
export function reportReplica({ db, log, onStop }: Core, describe: () => ServingReport[]): () => void {
  const self = { id: randomUUID(), host: hostname(), startedAt: new Date() };
  let reported: string | undefined;
  let writing = Promise.resolve();
  let isDue = false;
  let stopped = false;

  async function write() {
    if (stopped) return;
    const serving = describe();
    const [text, seenAt, where] = [JSON.stringify(serving), new Date(), { id: self.id }];
    if (text === reported && (await db.replica.updateMany({ where, data: { seenAt } })).count) return;
    await db.replica.deleteMany({ where: { seenAt: { lt: new Date(Date.now() - GONE_AFTER_MS) } } });
    await db.replica.upsert({ where, create: { ...self, seenAt, serving }, update: { seenAt, serving } });
    reported = text;
  }
  function report() {
    isDue = false;
    writing = writing.then(write).catch((error) => log.warn({ err: error }, 'Could not report what is served'));
  }

  const heartbeat = setInterval(report, HEARTBEAT_MS).unref();
  onStop(async () => {
    stopped = true;
    clearInterval(heartbeat);
    await writing;
    await db.replica.deleteMany({ where: { id: self.id } });
  });
  return () => {
    if (!isDue) setTimeout(report, GATHER_MS).unref();
    isDue = true;
  };
}

/** Each running replica, with what it serves of this project set against what is released. */
export async function readReplicas(db: Database, project: string) {
  const [replicas, servings] = await Promise.all([
    db.replica.findMany({
      where: { seenAt: { gte: new Date(Date.now() - GONE_AFTER_MS) } },
      orderBy: { startedAt: 'asc' },
    }),
    readServing(db),
  ]);
  const released = servings.filter((serving) => serving.project === project);
  const keyOf = (it: Pick<ServingReport, 'project' | 'environment' | 'prompt'>) =>
    JSON.stringify([it.project, it.environment, it.prompt]);

  return replicas.map((replica) => {
    const held = new Map((replica.serving as ServingReport[]).map((report) => [keyOf(report), report]));
    const serving = released.map((wanted) => {
      const { live, canary, error } = held.get(keyOf(wanted)) ?? {};
      const behind = live !== wanted.live?.bundle || canary !== wanted.canary?.bundle;
      return { environment: wanted.environment, prompt: wanted.prompt, live, canary, error, behind };
    });
    return { ...replica, serving, behind: serving.some(({ behind }) => behind) };
  });
}

export const listReplicas = operation({
  name: 'replicas.list',
  summary: 'What each running replica really serves',
  route: 'GET /replicas',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(
    z.object({
      id: z.string(),
      host: z.string(),
      startedAt: Moment,
      seenAt: Moment,
      behind: z.boolean(),
      serving: z.array(Holding.extend({ behind: z.boolean().describe('It differs from what is released') })),
    }),
  ),
  handler: async (_, { db, project }) => ({ items: await readReplicas(db, project), next: null }),
});
