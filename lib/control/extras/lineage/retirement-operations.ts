import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { ownersOf } from '@/lib/control/core/prompts/owners';
import { lockPrompt } from '@/lib/control/core/prompts/save';
import { archiveTime, IDLE_DAYS } from '@/lib/domain/lineage/retirement';
import { notFound } from '@/lib/domain/problem';
import { PROMPT } from '@/lib/serving/bundles/versions';
import { checkRetirements, readPromptUse, retire } from './retirement';

const Retiring = listOf(
  z.object({
    prompt: z.string(),
    name: z.string().nullable(),
    state: z.enum(['noticed', 'archived']),
    owners: z.array(z.string()),
    mine: z.boolean().describe('The caller is one of its owners'),
    usedAt: Moment,
    archivedAt: Moment.describe('When it was archived, or will be'),
  }),
);

async function readRetiring({ db, project, actor }: Context, prompt?: string): Promise<z.input<typeof Retiring>> {
  const noticed = await db.retirement.findMany({ where: { project, prompt, noticedAt: { not: null } } });
  const ids = noticed.map((row) => row.prompt);
  const items: z.input<typeof Retiring>['items'] = [];
  for (const { id, name, usedAt, noticedAt, archivedAt } of ids.length ? await readPromptUse(db, project, ids) : []) {
    const owners = await ownersOf(db, project, id);
    items.push({
      prompt: id,
      name,
      usedAt,
      state: archivedAt ? 'archived' : 'noticed',
      owners: owners.map((owner) => owner.name),
      mine: owners.some((owner) => owner.id === actor.userId),
      archivedAt: archivedAt ?? new Date(archiveTime(Number(noticedAt))),
    });
  }
  return { items, next: null };
}

export const listRetirements = operation({
  name: 'retirements.list',
  summary: 'The prompts that are archived, or whose owners have been told that they will be',
  route: 'GET /retirements',
  permission: 'project:read',
  input: z.object({ prompt: z.string().optional() }),
  output: Retiring,
  handler: ({ prompt }, context) => readRetiring(context, prompt),
});

export const checkRetirementsNow = operation({
  name: 'retirements.check',
  summary: 'Look for unused prompts now, as Reins does every quarter of an hour',
  route: 'POST /retirements/check',
  permission: 'prompt:write',
  input: z.object({}),
  output: Retiring,
  async handler(_, context) {
    await context.ports.recorder.flush?.();
    await checkRetirements(context.db, context.project);
    return readRetiring(context);
  },
});

export const keepPrompt = operation({
  name: 'retirements.keep',
  summary: `Bring a prompt back from the archive, or keep it out for another ${IDLE_DAYS} days`,
  route: 'POST /prompts/{id}/keep',
  permission: 'prompt:write',
  input: z.object({ id: z.string() }),
  output: z.object({ id: z.string() }),
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      if (!(await lockPrompt(tx, context.project, id))) throw notFound(PROMPT, id);
      await retire(tx, context, id, 'keep');
      return { id };
    }),
});
