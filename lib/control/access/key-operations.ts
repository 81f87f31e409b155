import { z } from 'zod';
import type { Key } from '@/lib/adapters/database/generated/client';
import { KeyLimits } from '@/lib/domain/access/key-limits';
import { Name } from '@/lib/domain/name';
import { notFound } from '@/lib/domain/problem';
import { audit } from '../audit/audit';
import { operation } from '../operation';
import { listOf, Moment, pageOf, paging } from '../paging';
import { requireEnvironment } from './authorize';
import { hashToken, newToken } from './credentials';
import type { KeyScope } from './keyring';

const Scope = z.enum(['runtime', 'deploy']);
const KeyView = z.object({
  id: z.string(),
  name: z.string(),
  scope: Scope,
  environment: z.string(),
  hint: z.string(),
  defaultPrompt: z.string().nullable(),
  limits: KeyLimits,
  owner: z.string(),
  createdAt: Moment,
  expiresAt: Moment.nullable(),
  revokedAt: Moment.nullable(),
});

const include = { owner: { select: { name: true } } };
const view = (key: Key & { owner: { name: string } }) => ({
  ...key,
  scope: key.scope as KeyScope,
  limits: (key.limits ?? {}) as KeyLimits,
  owner: key.owner.name,
});

export const listKeys = operation({
  name: 'keys.list',
  summary: 'The keys, without their secrets',
  route: 'GET /keys',
  permission: 'key:manage',
  input: z.object(paging),
  output: listOf(KeyView),
  async handler({ limit, cursor }, { db, project }) {
    const found = await db.key.findMany({
      where: { project },
      include,
      orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
      take: limit + 1,
      ...(cursor && { cursor: { id: cursor }, skip: 1 }),
    });
    return pageOf(found.map(view), limit, ({ id }) => id);
  },
});

export const createKey = operation({
  name: 'keys.create',
  summary: 'Create a key. It is shown once, and only its hash is kept.',
  route: 'POST /keys',
  permission: 'key:manage',
  input: z.object({
    name: z.string().trim().min(1).max(100),
    scope: Scope,
    environment: z.string(),
    defaultPrompt: Name.optional().describe('Used when a call\'s "model" names no prompt'),
    limits: KeyLimits.optional(),
    expiresAt: z.iso.datetime({ offset: true }).optional(),
  }),
  output: KeyView.extend({ key: z.string() }),
  status: 201,
  async handler(fields, context) {
    await requireEnvironment(context, fields.environment);
    const key = `reins_${fields.scope}_${newToken()}`;
    const data = {
      ...fields,
      project: context.project,
      ownerId: context.actor.userId,
      hash: hashToken(key),
      hint: key.slice(0, 18),
    };
    return context.db.$transaction(async (tx) => {
      const created = await tx.key.create({ data, include });
      await audit(tx, context, { action: 'key.created', subject: `key:${created.id}`, after: fields });
      return { ...view(created), key };
    });
  },
});

export const revokeKey = operation({
  name: 'keys.revoke',
  summary: 'Revoke a key',
  route: 'DELETE /keys/{id}',
  permission: 'key:manage',
  input: z.object({ id: z.string() }),
  output: KeyView,
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const where = { id, project: context.project };
      const { count } = await tx.key.updateMany({
        where: { ...where, revokedAt: null },
        data: { revokedAt: new Date() },
      });
      const key = await tx.key.findFirst({ where, include });
      if (!key) throw notFound({ en: 'key', zh: '密钥' }, id);
      if (count) await audit(tx, context, { action: 'key.revoked', subject: `key:${id}`, before: { name: key.name } });
      return view(key);
    }),
});
