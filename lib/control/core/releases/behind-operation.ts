import { z } from 'zod';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { archivedIds } from '@/lib/control/core/bundles/archive';
import { promptsUsing } from '@/lib/control/core/bundles/usage';
import { Pin } from '@/lib/domain/release/changes';
import { readActive } from './behind';
import { ReleaseSummary } from './view-schema';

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
    const asked = source && [...(prompt ? [prompt] : []), ...(await promptsUsing(db, project, source))];
    const prompts = await db.prompt.findMany({
      where: { project, id: { in: asked, notIn: await archivedIds(db, project) } },
      select: { id: true },
      orderBy: { id: 'asc' },
    });
    const environments = await db.environment.findMany({
      where: { project, id: await environmentFilter(context, environment) },
      orderBy: { id: 'asc' },
    });
    const active = await readActive(db, project, asked);
    const items = environments.flatMap(({ id: environment }) =>
      prompts.flatMap(({ id }) => {
        const line = active.filter((release) => release.prompt === id && release.environment === environment);
        const live = line.find(({ state }) => state === 'live');
        const pending = line.find(({ state, behind }) => state !== 'live' && !behind.length) ?? null;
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
