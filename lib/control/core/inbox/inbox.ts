import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { Problem } from '@/lib/domain/problem';
import { NEEDS_A_PERSON } from '@/lib/serving/actions/action';

/** Where something in the inbox came from, and who dealt with it. */
export const originFields = {
  id: z.string(),
  environment: z.string(),
  prompt: z.string(),
  requestId: z.string(),
  user: z.string().nullable(),
  conversation: z.string().nullable(),
  question: z.string(),
  decidedBy: z.string().nullable(),
  createdAt: Moment,
};

/** It is undecided, or has reached only some of its webhooks. */
export const REPLY_WAITS = { OR: [{ state: 'waiting' }, { unreached: { isEmpty: false } }] };

/** A deploy key sees only its own environment. */
export const visibleTo = ({ project, actor }: Context) => ({ project, environment: actor.key?.environment });

/** What waits is listed oldest first, as it should be dealt with, and the rest newest first. */
export const inboxQuery = (waiting: boolean | undefined, limit: number, cursor?: string) => ({
  orderBy: [{ createdAt: waiting ? ('asc' as const) : ('desc' as const) }, { id: 'asc' as const }],
  take: limit + 1,
  cursor: cursor ? { id: cursor } : undefined,
});

/** The cursor is the first row of the next page, since the last row of this one may have left the inbox by then. */
export const inboxPage = <Item extends { id: string }>(found: Item[], limit: number) => ({
  items: found.slice(0, limit),
  next: found[limit]?.id ?? null,
});

export const alreadyDecided = ({ decidedBy }: { decidedBy: string | null }) =>
  new Problem(409, 'already_decided', {
    cause: decidedBy
      ? { en: `${decidedBy} has already dealt with this.`, zh: `${decidedBy} 已经处理过了。` }
      : { en: 'This is not waiting for that decision.', zh: '该事项目前不需要这个决定。' },
    fix: { en: 'Look at where it stands now.', zh: '请查看它的最新状态。' },
  });

export const getInbox = operation({
  name: 'inbox.count',
  summary: 'How many actions, replies and alerts wait for a person',
  route: 'GET /inbox',
  permission: 'project:read',
  input: z.object({}),
  output: z.object({ actions: z.int(), replies: z.int(), alerts: z.int() }),
  async handler(_, context) {
    const { db } = context;
    const where = visibleTo(context);
    const [actions, replies, alerts] = await Promise.all([
      db.action.count({ where: { ...where, state: { in: NEEDS_A_PERSON } } }),
      db.heldReply.count({ where: { ...where, ...REPLY_WAITS } }),
      db.inboxAlert.count({ where: { ...where, decidedBy: null } }),
    ]);
    return { actions, replies, alerts };
  },
});
