import { z } from 'zod';
import { environmentFilter } from '@/lib/control/base/access/authorize';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import type { Wording } from '@/lib/domain/wording';
import { keyBinding } from '@/lib/serving/models/connections';
import { secretBinding } from '@/lib/serving/webhooks/call';
import { limitedEnvironments, pricedModels } from './prices';
import { type BundleRequirements, servedRequirements } from './requirements';

const GAPS = {
  provider: (id: string) => ({
    en: `The provider "${id}" is not set up, so calls to it fail. An admin can add it under Settings, Providers.`,
    zh: `模型服务“${id}”未配置，对它的调用都会失败。请管理员在“设置 > 模型服务”中添加。`,
  }),
  key: (id: string) => ({
    en: `The key of the provider "${id}" cannot be read, so calls to it fail. An admin can enter it again under Settings, Providers.`,
    zh: `模型服务“${id}”的密钥无法读取，对它的调用都会失败。请管理员在“设置 > 模型服务”中重新填写。`,
  }),
  webhook: (id: string) => ({
    en: `The webhook "${id}" is not set up, so the actions and lookups that use it fail. An admin can add it under Settings, Webhooks.`,
    zh: `Webhook“${id}”未配置，用到它的动作和查询都会失败。请管理员在“设置 > Webhook”中添加。`,
  }),
  secret: (id: string) => ({
    en: `The secret of the webhook "${id}" cannot be read, so the actions and lookups that use it fail. An admin can enter it again under Settings, Webhooks.`,
    zh: `Webhook“${id}”的密钥无法读取，用到它的动作和查询都会失败。请管理员在“设置 > Webhook”中重新填写。`,
  }),
  price: (model: string) => ({
    en: `The model ${model} has no price, so keys with a spend limit cannot call it. Enter one under Settings, Providers.`,
    zh: `模型 ${model} 没有价格，设有费用上限的密钥无法调用它。请在“设置 > 模型服务”中填写价格。`,
  }),
} satisfies Record<string, (name: string) => Wording>;
type Kind = keyof typeof GAPS;

/** Reads what the project has set up, and gives a function that finds what a bundle lacks in an environment. */
export async function readSetup({ db, project, secrets }: Context) {
  const [providers, webhooks, priced, limited] = await Promise.all([
    db.provider.findMany({ where: { project } }),
    db.webhook.findMany({ where: { project }, select: { id: true, secret: true } }),
    pricedModels(db, project),
    limitedEnvironments(db, project),
  ]);
  const locked = providers.filter((one) => one.sealedKey !== null && !secrets.opens(one.sealedKey, keyBinding(one)));
  const unsigned = webhooks.filter(({ id, secret }) => !secrets.opens(secret, secretBinding(project, id)));
  const has = (list: { id: string }[]) => (wanted: string) => list.some(({ id }) => id === wanted);
  const lacks = (list: { id: string }[]) => (wanted: string) => !has(list)(wanted);
  const gaps = (kind: Kind, names: string[]) => names.map((name) => ({ kind, name, message: GAPS[kind](name) }));
  return (needs: BundleRequirements, environment: string) => [
    ...gaps('provider', needs.providers.filter(lacks(providers))),
    ...gaps('key', needs.providers.filter(has(locked))),
    ...gaps('webhook', needs.webhooks.filter(lacks(webhooks))),
    ...gaps('secret', needs.webhooks.filter(has(unsigned))),
    ...gaps('price', limited.has(environment) ? needs.paidModels.filter((model) => !priced.has(model)) : []),
  ];
}

export const listSetupGaps = operation({
  name: 'releases.setup-gaps',
  summary: 'The providers, webhooks, stored keys and prices that live and canary releases need, and that are missing',
  route: 'GET /setup-gaps',
  permission: 'project:read',
  input: z.object({ environment: z.string().optional() }),
  output: listOf(
    z.object({
      release: z.string(),
      prompt: z.string(),
      environment: z.string(),
      kind: z.enum(Object.keys(GAPS) as Kind[]),
      name: z.string(),
      message: z.string(),
    }),
  ),
  async handler(input, context) {
    const { db, project, locale } = context;
    const environment = await environmentFilter(context, input.environment);
    const served = await servedRequirements(db, { project, environment });
    const gapsOf = await readSetup(context);
    const items = served.flatMap(({ id: release, prompt, environment, needs }) =>
      gapsOf(needs, environment).map((gap) => ({ ...gap, release, prompt, environment, message: gap.message[locale] })),
    );
    return { items, next: null };
  },
});
