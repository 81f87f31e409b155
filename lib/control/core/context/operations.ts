import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { ContextEntry } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { audit } from '@/lib/control/base/audit/audit';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { nestsDeeperThan } from '@/lib/domain/json';
import { Name } from '@/lib/domain/name';
import { worded } from '@/lib/domain/parse';
import { notFound, Problem } from '@/lib/domain/problem';
import { Instant } from '@/lib/domain/scalars';
import { DAY_MS, dateAt } from '@/lib/domain/time';
import { REQUEST_CONTEXT } from '@/lib/runtime/context/gather';
import { DEEPEST_VALUE, unexpired } from '@/lib/serving/context/context';

const MOST_ENTRIES = 200;
const LONGEST_VALUE = 100_000;
const EVENT_MS = DAY_MS;
/** The start of an entry that names none. */
const ALWAYS = new Date(0);

const Kind = z.enum(['values', 'events']).describe('A value is read as context.<name>, and events as context.events');
const Address = z.object({ environment: z.string(), kind: Kind, name: Name });
const When = Instant.optional();

const Pushed = Address.extend({
  value: z.unknown().refine(
    (value) => value != null && !nestsDeeperThan(value, DEEPEST_VALUE) && JSON.stringify(value).length <= LONGEST_VALUE,
    worded({
      en: `Send any JSON but null, of at most ${LONGEST_VALUE} characters and ${DEEPEST_VALUE} levels.`,
      zh: `请发送非 null 的 JSON，最多 ${LONGEST_VALUE} 个字符、${DEEPEST_VALUE} 层。`,
    }),
  ),
  startsAt: When.describe('Until then, what was pushed before under this name holds'),
  endsAt: When.describe('By default a value stays, and an event lasts a day'),
})
  .refine(({ kind, name }) => kind === 'events' || !(name === 'events' || REQUEST_CONTEXT.has(name)), {
    path: ['name'],
    ...worded({ en: 'Reins fills this name in itself. Choose another.', zh: '此名称由 Reins 自动填写，请换一个。' }),
  })
  .refine(({ startsAt, endsAt }) => !startsAt || !endsAt || Date.parse(startsAt) < Date.parse(endsAt), {
    path: ['endsAt'],
    ...worded({ en: 'It must be after startsAt.', zh: '必须晚于 startsAt。' }),
  });

const EntryView = Address.extend({
  value: z.unknown(),
  startsAt: Moment.nullable(),
  endsAt: Moment.nullable(),
  updatedAt: Moment,
});
const view = (entry: ContextEntry) => ({
  ...entry,
  kind: Kind.parse(entry.kind),
  startsAt: +entry.startsAt ? entry.startsAt : null,
  value: JSON.parse(entry.value),
});

const tooMany = () =>
  new Problem(422, 'too_much_context', {
    cause: {
      en: `An environment holds at most ${MOST_ENTRIES} values and events.`,
      zh: `一个环境最多保存 ${MOST_ENTRIES} 个业务值和事件。`,
    },
    fix: { en: 'Delete some, or put facts in a knowledge corpus.', zh: '请删除一些，或把事实性内容放进知识语料。' },
  });

/** Deletes what is over, all at once, so that the end of one entry never brings back the one that it replaced. */
async function sweep(tx: Transaction, place: { project: string; environment: string }, now: number) {
  const entries = await tx.contextEntry.findMany({ where: place });
  const kept = new Set(unexpired(entries, now));
  const OR = entries.filter((entry) => !kept.has(entry)).map(({ kind, name, startsAt }) => ({ kind, name, startsAt }));
  if (OR.length) await tx.contextEntry.deleteMany({ where: { ...place, OR } });
}

export const listContext = operation({
  name: 'context.list',
  summary: 'The business values and events that hold in an environment, or are still to start',
  route: 'GET /environments/{environment}/context',
  permission: 'project:read',
  input: Address.pick({ environment: true }),
  output: listOf(EntryView),
  async handler({ environment }, context) {
    await requireEnvironment(context, environment);
    const where = { project: context.project, environment };
    const entries = await context.db.contextEntry.findMany({ where, orderBy: [{ name: 'asc' }, { startsAt: 'asc' }] });
    return { items: unexpired(entries, Date.now()).map(view), next: null };
  },
});

export const pushContext = operation({
  name: 'context.push',
  summary: 'Set a business value or event. Prompts that read it see it at their next turn, with no release.',
  route: 'PUT /environments/{environment}/context/{kind}/{name}',
  permission: 'context:write',
  input: Pushed,
  output: EntryView,
  async handler({ environment, kind, name, ...given }, context) {
    await requireEnvironment(context, environment);
    const place = { project: context.project, environment };
    const now = Date.now();
    const startsAt = given.startsAt ? new Date(given.startsAt) : ALWAYS;
    const dayLater = dateAt((given.startsAt ? +startsAt : now) + EVENT_MS);
    const endsAt = given.endsAt ? new Date(given.endsAt) : kind === 'events' ? dayLater : null;
    const data = { ...place, kind, name, value: JSON.stringify(given.value), startsAt, endsAt };
    return context.db.$transaction(async (tx) => {
      await lockEnvironment(tx, place);
      await sweep(tx, place, now);
      const replaced = +startsAt > now ? startsAt : { lte: new Date(now) };
      await tx.contextEntry.deleteMany({ where: { ...place, kind, name, startsAt: replaced } });
      const entry = await tx.contextEntry.create({ data });
      if ((await tx.contextEntry.count({ where: place })) > MOST_ENTRIES) throw tooMany();
      const after = { environment, kind, name, ...given, value: data.value.slice(0, 500).toWellFormed() };
      await audit(tx, context, { action: 'context.pushed', subject: `context:${name}`, after });
      return view(entry);
    });
  },
});

export const deleteContext = operation({
  name: 'context.delete',
  summary: 'Remove a business value or event, with those of its name that are still to start',
  route: 'DELETE /environments/{environment}/context/{kind}/{name}',
  permission: 'context:write',
  input: Address.extend({ startsAt: When.describe('Only the one that starts then') }),
  output: Address,
  async handler(address, context) {
    await requireEnvironment(context, address.environment);
    return context.db.$transaction(async (tx) => {
      await sweep(tx, { project: context.project, environment: address.environment }, Date.now());
      const { count } = await tx.contextEntry.deleteMany({ where: { project: context.project, ...address } });
      if (!count) throw notFound({ en: 'value or event', zh: '业务值或事件' }, address.name);
      await audit(tx, context, { action: 'context.deleted', subject: `context:${address.name}`, before: address });
      return address;
    });
  },
});
