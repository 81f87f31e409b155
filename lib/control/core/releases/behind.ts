import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { archivedIds } from '@/lib/control/core/bundles/archive';
import { promptsUsing } from '@/lib/control/core/bundles/usage';
import { Pin, pinKey } from '@/lib/domain/release/changes';
import { ReleaseSummary } from './view-schema';

/** Finds, for each of these releases, the pins that have been saved differently since. */
export async function pinsBehind(db: Transaction, project: string, releases: Release[]) {
  const query = (kind: Pin['kind']) => {
    const ids = releases.flatMap(({ contents }) => contents.filter((pin) => pin.kind === kind).map(({ id }) => id));
    return { where: { project, id: { in: [...new Set(ids)] } }, select: { id: true, fingerprint: true } };
  };
  const heads = {
    prompt: await db.prompt.findMany(query('prompt')),
    corpus: await db.corpus.findMany(query('corpus')),
    plugin: await db.plugin.findMany(query('plugin')),
  };
  const saved = new Map(
    Pin.shape.kind.options.flatMap((kind) =>
      heads[kind].map(({ id, fingerprint }) => [pinKey({ kind, id }), fingerprint]),
    ),
  );
  return ({ contents }: Release) =>
    contents.filter((pin) => (saved.get(pinKey(pin)) ?? pin.fingerprint) !== pin.fingerprint);
}

/** Every release that serves or is on its way, with what has been saved since it was opened. */
export async function readActive(db: Transaction, project: string, prompts?: string[]) {
  const releases = await db.release.findMany({
    where: { project, prompt: prompts && { in: prompts }, state: { in: ['review', 'canary', 'live'] } },
    orderBy: { number: 'desc' },
  });
  const behind = await pinsBehind(db, project, releases);
  return releases.map((release) => ({ ...release, behind: behind(release) }));
}

export const listBehind = operation({
  name: 'releases.behind',
  summary: 'Prompts whose saved content is not live, in each environment',
  route: 'GET /behind',
  permission: 'project:read',
  input: z.object({
    environment: z.string().optional(),
    corpus: z.string().optional().describe('Only where this corpus is not yet live'),
    prompt: z.string().optional().describe('Only this prompt, and those that pin an older version of it'),
  }),
  output: listOf(
    z.object({
      prompt: z.string(),
      environment: z.string(),
      live: z.string().nullable().describe('The live release, if there is one'),
      behind: z.array(Pin).describe('What the live release pins that has been saved differently since'),
      pending: ReleaseSummary.pick({ id: true, number: true, state: true, percent: true })
        .nullable()
        .describe('The release that is bringing the saved content'),
    }),
  ),
  async handler({ environment, corpus, prompt }, context) {
    const { db, project } = context;
    const source = corpus ? { corpus } : prompt ? { prompt } : undefined;
    const promptIds = source && [...(prompt ? [prompt] : []), ...(await promptsUsing(db, project, source))];
    const prompts = await db.prompt.findMany({
      where: { project, id: { in: promptIds, notIn: await archivedIds(db, project) } },
      select: { id: true },
      orderBy: { id: 'asc' },
    });
    const environments = await db.environment.findMany({
      where: { project, id: await environmentFilter(context, environment) },
      orderBy: { id: 'asc' },
    });
    const active = await readActive(db, project, promptIds);
    const items = environments.flatMap(({ id: environment }) =>
      prompts.flatMap(({ id }) => {
        const releases = active.filter((release) => release.prompt === id && release.environment === environment);
        const live = releases.find(({ state }) => state === 'live');
        const pending = releases.find(({ state, behind }) => state !== 'live' && !behind.length) ?? null;
        const [kind, name] = corpus ? ['corpus', corpus] : ['prompt', prompt];
        const isSource = (pin: Pin) => pin.kind === kind && pin.id === name;
        const sourceIsLive = source && id !== prompt && live?.contents.some(isSource) && !live.behind.some(isSource);
        if (sourceIsLive || live?.behind.length === 0) return [];
        return [{ prompt: id, environment, live: live?.id ?? null, behind: live?.behind ?? [], pending }];
      }),
    );
    return { items, next: null };
  },
});
