import { z } from 'zod';
import type { Provider as Stored } from '@/lib/adapters/database/generated/client';
import { PROVIDER_KINDS } from '@/lib/adapters/providers/kinds';
import { PRACTICE, practice } from '@/lib/adapters/providers/practice';
import { PRESETS } from '@/lib/adapters/providers/protocols/presets';
import { audit } from '@/lib/control/base/audit/audit';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import { Name } from '@/lib/domain/name';
import { worded } from '@/lib/domain/parse';
import { notFound, Problem } from '@/lib/domain/problem';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { connectProvider, keyBinding, TEST_MESSAGES } from '@/lib/serving/models/connections';
import { requireUnused } from './requirements';

const TEST_TIMEOUT_MS = 20_000;

const Kind = z.enum(PROVIDER_KINDS);
const ProviderId = Name.refine(
  (id) => !/[/\s]/.test(id) && id !== PRACTICE,
  worded({
    en: 'An id has no "/" or space, and "practice" is built in',
    zh: 'ID 不能含“/”或空格，且 practice 是内置名称',
  }),
);

/** Everyone in the project can read an address, so it may not carry a secret. */
function isPlainAddress(text: string) {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password, searchParams } = new URL(text);
  const secret = username || password || [...searchParams.keys()].some((name) => /key|token|secret|sig/i.test(name));
  return /^https?:$/.test(protocol) && !secret && !/\p{Cc}|\p{Cs}/u.test(text);
}
const BaseUrl = z
  .string()
  .trim()
  .max(2000)
  .refine(
    isPlainAddress,
    worded({
      en: 'Give an http or https address, such as https://api.example.com/v1, with no key or password in it',
      zh: '请填写 http 或 https 地址（如 https://api.example.com/v1），地址中不要包含密钥或密码',
    }),
  );
const ApiKey = z
  .string()
  .trim()
  .max(8000)
  .refine(
    (key) => /^[!-~]*$/.test(key),
    worded({
      en: 'A key has only ASCII letters, digits and signs, and no space',
      zh: '密钥只能包含英文字母、数字和符号，不能有空格',
    }),
  );

const ProviderView = z.object({
  id: z.string(),
  kind: Kind,
  baseUrl: z.string(),
  hasKey: z.boolean(),
  needsKey: z.boolean().describe('Its key was stored under another secret, and must be entered again'),
  updatedAt: Moment,
});
const settingsOf = ({ kind, baseUrl, sealedKey }: Stored) => ({ kind, baseUrl, hasKey: sealedKey !== null });
const view = (stored: Stored, { secrets }: Context) => ({
  ...settingsOf(stored),
  id: stored.id,
  needsKey: stored.sealedKey !== null && !secrets.opens(stored.sealedKey, keyBinding(stored)),
  updatedAt: stored.updatedAt,
});

const addressNeeded = () =>
  new Problem(422, 'base_url_needed', {
    cause: { en: 'This kind of provider has no common address.', zh: '此类模型服务没有通用地址。' },
    fix: {
      en: 'Give baseUrl, such as https://NAME.openai.azure.com.',
      zh: '请填写地址，例如 https://NAME.openai.azure.com。',
    },
  });

const keyNeeded = () =>
  new Problem(422, 'api_key_needed', {
    cause: { en: 'A stored key is never sent to another address.', zh: '已保存的密钥不会发送到其他地址。' },
    fix: {
      en: 'Enter the key again, or an empty one if none is needed.',
      zh: '请重新填写密钥；若不需要密钥，请提交空值。',
    },
  });

async function storedProvider({ db, project }: Context, id: string) {
  const stored = await db.provider.findUnique({ where: { project_id: { project, id } } });
  if (!stored) throw notFound({ en: 'provider', zh: '模型服务' }, id);
  return stored;
}

export const listProviders = operation({
  name: 'providers.list',
  summary: 'The providers, without their keys. The practice model is always there as well.',
  route: 'GET /providers',
  permission: 'project:read',
  input: z.object(paging),
  output: listOf(ProviderView).extend({ presets: z.array(z.object({ kind: Kind, baseUrl: z.string().optional() })) }),
  async handler({ limit, cursor }, context) {
    const { db, project } = context;
    const found = await db.provider.findMany({
      where: { project, id: { gt: cursor } },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    const presets = PROVIDER_KINDS.map((kind) => ({ kind, baseUrl: PRESETS[kind].baseUrl }));
    const views = found.map((stored) => view(stored, context));
    return { ...pageOf(views, limit, ({ id }) => id), presets };
  },
});

export const putProvider = operation({
  name: 'providers.put',
  summary: 'Add or change a provider. Its key is encrypted, and never shown again.',
  route: 'PUT /providers/{id}',
  permission: 'connection:manage',
  input: z.object({
    id: ProviderId,
    kind: Kind,
    baseUrl: BaseUrl.optional().describe("By default the stored address, or else the kind's own"),
    apiKey: ApiKey.optional().describe('Leave it out to keep the stored key, which needs the same address'),
    base: BaseState,
  }),
  output: ProviderView,
  handler: ({ id, kind, baseUrl: given, apiKey, base }, context) =>
    context.db.$transaction(async (tx) => {
      const { project, secrets } = context;
      const where = { project_id: { project, id } };
      await lockSettings(tx, project);
      const before = await tx.provider.findUnique({ where });
      refuseStale(base, before && ProviderView.parse(view(before, context)));
      const baseUrl = given ?? (before?.kind === kind ? before.baseUrl : PRESETS[kind].baseUrl);
      if (!baseUrl) throw addressNeeded();
      if (apiKey === undefined && before?.sealedKey && before.baseUrl !== baseUrl) throw keyNeeded();
      const kept = apiKey === undefined ? (before?.sealedKey ?? null) : null;
      const data = {
        kind,
        baseUrl,
        sealedKey: apiKey ? secrets.seal(apiKey, keyBinding({ project, id, baseUrl })) : kept,
      };
      const saved = await tx.provider.upsert({ where, create: { project, id, ...data }, update: data });
      // What the sandbox saw was true of the server that was there.
      if (before?.baseUrl !== baseUrl)
        await tx.modelSetting.updateMany({
          where: { project, model: { startsWith: `${id}/` } },
          data: { startsInReasoning: false },
        });
      await audit(tx, context, {
        action: 'provider.saved',
        subject: `provider:${id}`,
        before: before ? settingsOf(before) : undefined,
        after: { ...settingsOf(saved), newKey: Boolean(apiKey) },
      });
      return view(saved, context);
    }),
});

export const deleteProvider = operation({
  name: 'providers.delete',
  summary: 'Delete a provider and its key',
  route: 'DELETE /providers/{id}',
  permission: 'connection:manage',
  input: z.object({ id: z.string(), force: z.stringbool().default(false).describe('Even if live prompts call it') }),
  output: ProviderView,
  async handler({ id, force }, context) {
    const { db, project } = context;
    const stored = await storedProvider(context, id);
    if (!force) await requireUnused(db, project, id);
    await db.$transaction(async (tx) => {
      const { count } = await tx.provider.deleteMany({ where: { project, id } });
      if (count)
        await audit(tx, context, { action: 'provider.removed', subject: `provider:${id}`, before: settingsOf(stored) });
    });
    return view(stored, context);
  },
});

export const testProvider = operation({
  name: 'providers.test',
  summary: "Test the connection: list the provider's models, or ask the named one for a short reply",
  route: 'POST /providers/{id}/test',
  permission: 'model:operate',
  input: z.object({ id: z.string(), model: z.string().trim().min(1).max(200).optional() }),
  output: z.object({
    ok: z.boolean(),
    ms: z.number(),
    models: z.array(z.string()).optional(),
    reply: z.string().optional(),
    error: z.string().optional(),
  }),
  async handler({ id, model }, context) {
    const provider = id === PRACTICE ? practice : connectProvider(await storedProvider(context, id), context.secrets);
    const startedAt = Date.now();
    const request = { messages: TEST_MESSAGES, parameters: {}, timeout: TEST_TIMEOUT_MS };
    try {
      const found = model
        ? { reply: (await provider.complete({ model, ...request })).text.slice(0, 500) }
        : { models: (await provider.listModels()).sort().slice(0, 1000) };
      return { ok: true, ms: Date.now() - startedAt, ...found };
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      const { cause } = error.toProblem(`${id}/${model ?? '*'}`).details;
      return { ok: false, ms: Date.now() - startedAt, error: cause[context.locale] };
    }
  },
});
