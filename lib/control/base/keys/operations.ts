import { z } from 'zod';
import type { Key } from '@/lib/adapters/database/generated/client';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { newToken } from '@/lib/control/base/access/credentials';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging, rowsAfter } from '@/lib/control/base/paging';
import { requireSomePrice } from '@/lib/control/base/providers/prices';
import { KeyLimits } from '@/lib/domain/access/key-limits';
import { Name } from '@/lib/domain/name';
import { worded } from '@/lib/domain/parse';
import { notFound, Problem } from '@/lib/domain/problem';
import { ProvidersModel } from '@/lib/domain/prompt/sections/model';
import { Instant } from '@/lib/domain/scalars';
import { dateAt } from '@/lib/domain/time';
import { hashToken } from '@/lib/serving/platform/keyring';
import { requireMayPassThrough } from './pass-through';

const Scope = z.enum(['runtime', 'deploy']);
const KeyView = z.object({
  id: z.string(),
  name: z.string(),
  scope: Scope,
  environment: z.string(),
  hint: z.string(),
  defaultPrompt: z.string().nullable(),
  provider: z.string().nullable(),
  models: z.array(z.string()),
  limits: KeyLimits,
  owner: z.string(),
  createdAt: Moment,
  expiresAt: Moment.nullable(),
  revokedAt: Moment.nullable(),
});

const include = { owner: { select: { name: true } } };
const view = (key: Key & { owner: { name: string } }) => ({ ...key, limits: key.limits ?? {}, owner: key.owner.name });

function newKey(scope: string) {
  const key = `reins_${scope}_${newToken()}`;
  return { key, hash: hashToken(key), hint: key.slice(0, 18) };
}

const KEY = { en: 'key', zh: '密钥' };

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
      ...rowsAfter(cursor, limit),
    });
    return pageOf(found.map(view), limit, ({ id }) => id);
  },
});

export const createKey = operation({
  name: 'keys.create',
  summary: 'Create a key. It is shown once, and only its hash is kept.',
  route: 'POST /keys',
  permission: 'key:manage',
  input: z
    .object({
      name: z.string().trim().min(1).max(100),
      scope: Scope,
      environment: z.string(),
      defaultPrompt: Name.optional().describe('Answers when a call\'s "model" names none of the project\'s prompts'),
      provider: Name.optional().describe('Where "model" names no prompt, the call goes to this provider as it is'),
      models: z.array(ProvidersModel).min(1).max(200).optional().describe('The only models that it may name there'),
      limits: KeyLimits.optional(),
      expiresAt: Instant.optional(),
    })
    .refine(
      ({ scope, defaultPrompt, limits = {} }) => scope === 'runtime' || (!defaultPrompt && !Object.keys(limits).length),
      worded({
        en: 'Only a runtime key has a default prompt or limits.',
        zh: '只有运行密钥可以设置默认提示词和限额。',
      }),
    )
    .refine(
      ({ scope, provider, defaultPrompt }) => !provider || (scope === 'runtime' && !defaultPrompt),
      worded({
        en: 'Only a runtime key without a default prompt has a provider.',
        zh: '只有未设默认提示词的运行密钥可以指定模型服务。',
      }),
    )
    .refine(
      ({ provider, models }) => provider || !models,
      worded({ en: 'Only a key with a provider lists models.', zh: '只有指定了模型服务的密钥可以限定模型。' }),
    ),
  output: KeyView.extend({ key: z.string() }),
  status: 201,
  async handler(fields, context) {
    await requireEnvironment(context, fields.environment);
    if (fields.provider) await requireMayPassThrough(context, fields.environment, fields.provider);
    else if (fields.limits?.spendPerDay)
      await requireSomePrice(context.db, { project: context.project, environment: fields.environment });
    const { key, ...stored } = newKey(fields.scope);
    const data = { ...fields, ...stored, project: context.project, ownerId: context.actor.userId };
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
      if (!key) throw notFound(KEY, id);
      if (count) await audit(tx, context, { action: 'key.revoked', subject: `key:${id}`, before: { name: key.name } });
      return view(key);
    }),
});

export const rotateKey = operation({
  name: 'keys.rotate',
  summary: 'Replace a key with a new one of yours. The old one works a while longer, so that apps can switch.',
  route: 'POST /keys/{id}/rotate',
  permission: 'key:manage',
  input: z.object({ id: z.string(), graceMinutes: z.int().min(0).max(43_200).default(60) }),
  output: KeyView.extend({ key: z.string() }),
  status: 201,
  handler: ({ id, graceMinutes }, context) =>
    context.db.$transaction(async (tx) => {
      const old = await tx.key.findFirst({ where: { id, project: context.project, revokedAt: null } });
      if (!old) throw notFound(KEY, id);
      const { project, environment, name, scope, defaultPrompt, provider, models, limits, createdAt, expiresAt } = old;
      if (provider) await requireMayPassThrough({ ...context, db: tx }, environment, provider);
      const now = Date.now();
      const until = new Date(Math.min(expiresAt?.getTime() ?? Number.POSITIVE_INFINITY, now + graceMinutes * 60_000));
      await tx.key.update({ where: { id }, data: { expiresAt: until } });
      // Its expiry is now the end of a grace period, which a second successor would inherit as its lifetime.
      if (await tx.auditEvent.findFirst({ where: { project, subject: `key:${id}`, action: 'key.rotated' } })) {
        throw new Problem(409, 'already_rotated', {
          cause: { en: 'This key has been replaced already.', zh: '此密钥已经轮换过。' },
          fix: {
            en: 'Rotate the key that replaced it, or revoke this one.',
            zh: '请轮换替代它的新密钥，或作废此密钥。',
          },
        });
      }

      const { key, ...stored } = newKey(scope);
      const inherited = {
        project,
        environment,
        name,
        scope,
        defaultPrompt,
        provider,
        models,
        limits: limits ?? undefined,
      };
      const sameLifetime = expiresAt && dateAt(now + expiresAt.getTime() - createdAt.getTime());
      // It belongs to whoever holds it, or rotating an admin's key would borrow their roles and their name.
      const created = await tx.key.create({
        data: { ...inherited, ...stored, expiresAt: sameLifetime, ownerId: context.actor.userId },
        include,
      });
      await audit(tx, context, {
        action: 'key.rotated',
        subject: `key:${id}`,
        after: { name, until, replacedBy: created.id },
      });
      return { ...view(created), key };
    }),
});
