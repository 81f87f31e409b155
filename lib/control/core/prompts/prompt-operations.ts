import { z } from 'zod';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironments } from '@/lib/control/base/environments/locks';
import { RevisionMark } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { listOf, pageOf, paging } from '@/lib/control/base/paging';
import { archivedIds } from '@/lib/control/core/bundles/archive';
import { promptsUsing } from '@/lib/control/core/bundles/usage';
import { closeReleasesHolding } from '@/lib/control/core/releases/close';
import { environmentInChinese } from '@/lib/domain/environment';
import { Name } from '@/lib/domain/name';
import { notFound, Problem } from '@/lib/domain/problem';
import { keepsOrder, PROMPT } from '@/lib/serving/bundles/versions';
import { lockPrompt, matchingWords, savePrompt } from './save';
import { PromptSummary, servingOf, summarizePrompts } from './views';

export const SavedPrompt = z.object({ fingerprint: z.string(), revision: z.int() });
export const KeepsOrder = z
  .boolean()
  .describe("Its version holds an order for a schema's properties. If not, they are sorted, unless written as a list.");
export const BaseRevision = z
  .int32()
  .min(0)
  .nullish()
  .describe('The revision that was edited. Required once the prompt exists.');

export const listPrompts = operation({
  name: 'prompts.list',
  summary: 'The prompts, by id, each with what it serves',
  route: 'GET /prompts',
  permission: 'project:read',
  input: z.object({
    ...paging,
    q: z.string().max(200).optional().describe('Words that must all occur in the prompt, in any script'),
    tag: z.string().optional(),
    corpus: z.string().optional().describe('Only prompts that reach this corpus'),
    archived: z.stringbool().optional().describe('Archived prompts too'),
  }),
  output: listOf(PromptSummary),
  async handler({ limit, cursor, q = '', tag, corpus, archived }, { db, project }) {
    const found = await db.prompt.findMany({
      where: {
        project,
        id: {
          gt: cursor,
          in: corpus ? await promptsUsing(db, project, { corpus }) : undefined,
          notIn: archived ? [] : await archivedIds(db, project),
        },
        tags: tag ? { has: tag } : undefined,
        AND: matchingWords(q),
      },
      omit: { searchText: true },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    return pageOf(await summarizePrompts(db, project, found), limit, ({ id }) => id);
  },
});

export const listPromptTags = operation({
  name: 'prompts.tags',
  summary: 'The tags in use, the commonest first',
  route: 'GET /prompt-tags',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(z.object({ tag: z.string(), prompts: z.int() })),
  handler: async (_, { db, project }) => ({
    items: await db.$queryRaw<{ tag: string; prompts: number }[]>`
      SELECT tag, count(DISTINCT id)::int AS prompts FROM "Prompt", unnest(tags) tag
      WHERE project = ${project} GROUP BY tag ORDER BY prompts DESC, tag`,
    next: null,
  }),
});

export const getPrompt = operation({
  name: 'prompts.get',
  summary: "A prompt's latest revision, exactly as its author wrote it",
  route: 'GET /prompts/{id}',
  permission: 'project:read',
  input: z.object({ id: z.string() }),
  output: PromptSummary.extend({ source: z.string(), keepsOrder: KeepsOrder, usedBy: z.array(z.string()) }),
  async handler({ id }, { db, project }) {
    const prompt = await db.prompt.findUnique({ where: { project_id: { project, id } }, omit: { searchText: true } });
    if (!prompt) throw notFound(PROMPT, id);
    const [[summary], { source }, usedBy, isOrdered] = await Promise.all([
      summarizePrompts(db, project, [prompt]),
      db.promptRevision.findFirstOrThrow({ where: { project, prompt: id, number: prompt.revision } }),
      promptsUsing(db, project, { prompt: id }),
      keepsOrder(db, project, prompt.fingerprint),
    ]);
    return { ...(summary as NonNullable<typeof summary>), source, keepsOrder: isOrdered, usedBy };
  },
});

export const putPrompt = operation({
  name: 'prompts.save',
  summary: 'Save a prompt file as a new revision. Nothing changes for customers until it is released.',
  route: 'PUT /prompts/{id}',
  permission: 'prompt:write',
  input: z.object({
    id: Name,
    source: z.string(),
    base: BaseRevision,
    note: z.string().max(500).optional(),
    mark: RevisionMark.optional(),
  }),
  output: SavedPrompt,
  handler: (save, context) => savePrompt(context, save),
});

export const deletePrompt = operation({
  name: 'prompts.delete',
  summary:
    'Delete a prompt that nothing serves or uses, and close its releases in review. Its revisions stay, and can be restored.',
  route: 'DELETE /prompts/{id}',
  permission: 'prompt:write',
  input: z.object({ id: z.string() }),
  output: SavedPrompt,
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      await lockEnvironments(tx, project);
      const current = await lockPrompt(tx, project, id);
      if (!current) throw notFound(PROMPT, id);
      const environments = [...new Set((await servingOf(tx, project, [id])).map(({ environment }) => environment))];
      if (environments.length) {
        throw new Problem(409, 'prompt_is_live', {
          cause: {
            en: `"${id}" is live in ${environments.join(', ')}.`,
            zh: `“${id}”仍在${environments.map(environmentInChinese).join('、')}运行。`,
          },
          fix: { en: 'Roll back its releases first.', zh: '请先回滚它的发布。' },
        });
      }
      const users = await promptsUsing(tx, project, { prompt: id });
      if (users.length) {
        throw new Problem(409, 'prompt_in_use', {
          cause: { en: `"${id}" is used by ${users.join(', ')}.`, zh: `“${id}”仍被 ${users.join('、')} 使用。` },
          fix: { en: 'Take it out of those prompts first.', zh: '请先从这些提示词中去掉它。' },
        });
      }
      await tx.prompt.deleteMany({ where: { project, id } });
      await tx.retirement.deleteMany({ where: { project, prompt: id } });
      await audit(tx, context, { action: 'prompt.deleted', subject: `prompt:${id}`, before: current });
      await closeReleasesHolding(tx, context, { kind: 'prompt', id });
      return current;
    }),
});
