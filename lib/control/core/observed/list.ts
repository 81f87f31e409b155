import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { readFigures, readTallies, type Selection } from '@/lib/control/core/ratios/figures';
import { Minutes, readSelection, SelectionInput } from '@/lib/control/core/ratios/selection';
import { may } from '@/lib/domain/access/permissions';
import { parseJson } from '@/lib/domain/json';
import { Figures, figuresOf, sumBy } from '@/lib/domain/metrics/tally';
import { hasAnswered } from '@/lib/domain/observed/answered';
import { OPENING_CHARACTERS } from '@/lib/domain/observed/app-call';
import { isObservedPrompt, observedId } from '@/lib/domain/observed/ids';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { Flag } from '@/lib/domain/scalars';

export const ObservedPrompt = Figures.extend({
  id: z.string().describe('What its turns, ratios and alerts give as their `prompt`'),
  model: z.string().describe("The app's name for the model that it calls most"),
  provider: z.string(),
  models: z.array(z.string()).describe('Every `provider/model` that it calls, the busiest first'),
  adoptedAs: z.string().nullable().describe('The prompt that it was saved as'),
});

/** The selected groups, the busiest first. */
export async function readGroups({ db, project }: Context, selection: Selection) {
  const rows = await readTallies(db, { ...selection, bundle: '' }, ['prompt', 'model']);
  const adopted = await db.observedPrompt.findMany({
    where: { project, adoptedAs: { not: null } },
    select: { number: true, adoptedAs: true },
  });
  const where = { project, id: { in: adopted.flatMap(({ adoptedAs }) => adoptedAs ?? []) } };
  const saved = new Set((await db.prompt.findMany({ where, select: { id: true } })).map(({ id }) => id));
  const adoptions = new Map(adopted.map(({ number, adoptedAs }) => [observedId(number), adoptedAs ?? '']));
  const busiest = rows
    .filter(({ prompt }) => isObservedPrompt(prompt))
    .sort((a, b) => (b.tally[0] ?? 0) - (a.tally[0] ?? 0));
  return sumBy(busiest, ({ prompt }) => prompt)
    .map(({ first, rows, tally }) => {
      const adoptedAs = adoptions.get(first.prompt) ?? '';
      return {
        id: first.prompt,
        ...(first.model.includes('/') ? splitModelName(first.model) : { provider: '', model: first.model }),
        models: rows.map(({ model }) => model),
        adoptedAs: saved.has(adoptedAs) ? adoptedAs : null,
        ...figuresOf(tally),
      };
    })
    .sort((a, b) => b.turns - a.turns || a.id.localeCompare(b.id, 'en', { numeric: true }));
}

/** The adopted groups whose prompt has answered no call. Every release's page asks, so it is cheap where there are none. */
async function readUnswitched(context: Context, selection: Selection) {
  const { db, project } = context;
  const adopted = await db.observedPrompt.findMany({
    where: { project, adoptedAs: { not: null } },
    select: { adoptedAs: true },
  });
  const waiting = new Set(adopted.flatMap(({ adoptedAs }) => adoptedAs ?? []));
  if (waiting.size === 0) return [];
  for (const figures of await readFigures(db, selection, ['prompt']))
    if (hasAnswered(figures)) waiting.delete(figures.prompt);
  return waiting.size
    ? (await readGroups(context, selection)).filter(({ adoptedAs }) => waiting.has(adoptedAs ?? ''))
    : [];
}

const OPENING = /^\{"app":\{"opening":("(?:[^"\\]|\\.)*")/;

/** From each group's latest turn, so that expiry and erasure reach it. */
async function readOpenings({ db, project }: Context, { environment }: Selection, ids: string[]) {
  const turns = await db.$queryRaw<{ id: string; head: string }[]>`
    SELECT id, head FROM unnest(${ids}::text[]) AS id, LATERAL (
      SELECT substr(trace, 1, ${6 * OPENING_CHARACTERS + 30}::int) AS head FROM "Turn"
      WHERE project = ${project} AND prompt = id AND environment = coalesce(${environment ?? null}, environment)
      ORDER BY "startedAt" DESC LIMIT 3) AS latest`;
  const openings = new Map<string, string>();
  for (const { id, head } of turns) {
    const opening = parseJson(head.match(OPENING)?.[1] ?? '');
    if (typeof opening === 'string' && !openings.has(id)) openings.set(id, opening.replace(/[\s\p{Cc}]+/gu, ' '));
  }
  return openings;
}

const MONTH_MINUTES = 30 * 1440;

export const listObservedPrompts = operation({
  name: 'observed.list',
  summary: "An app's own system prompts with their ratios, one for all that differ only in the values filled in",
  route: 'GET /observed-prompts',
  permission: 'project:read',
  input: SelectionInput.pick({ environment: true, from: true, to: true }).extend({
    minutes: Minutes.default(MONTH_MINUTES),
    unswitched: Flag.optional().describe('Only those adopted as a prompt that has answered no call in the period'),
    limit: z.coerce.number<number>().int().min(1).max(1000).optional().describe('By default, the whole list'),
    cursor: z.coerce.number<string>().int().min(0).optional(),
  }),
  output: listOf(
    ObservedPrompt.extend({
      opening: z.string().optional().describe('How its latest call began. Needs `conversation:read`.'),
    }),
  ).extend({ total: z.int() }),
  async handler({ limit = Infinity, cursor = 0, unswitched, ...input }, context) {
    const selection = await readSelection(context, input);
    const groups = await (unswitched ? readUnswitched : readGroups)(context, selection);
    const page = groups.slice(cursor, cursor + limit);
    const ids = may(context.actor, 'conversation:read') ? page.map(({ id }) => id) : [];
    const openings = await readOpenings(context, selection, ids);
    return {
      items: page.map((group) => ({ ...group, opening: openings.get(group.id) || undefined })),
      next: cursor + limit < groups.length ? String(cursor + limit) : null,
      total: groups.length,
    };
  },
});
