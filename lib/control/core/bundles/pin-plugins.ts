import type { Transaction } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Wording } from '@/lib/domain/wording';

const missing = (code: string, cause: Wording, page: Wording) =>
  new Problem(422, code, {
    cause,
    fix: {
      en: `Correct the name, or ask an admin to add it under Settings, ${page.en}.`,
      zh: `请核对名称，或请管理员在“设置 → ${page.zh}”中添加。`,
    },
  });
const missingPlugin = (cause: Wording) => missing('unknown_plugin', cause, { en: 'Plugins', zh: '插件' });

async function requireWebhooks(db: Transaction, project: string, ids: string[]) {
  if (!ids.length) return;
  const known = await db.webhook.findMany({
    where: { project, kind: 'signed', id: { in: ids } },
    select: { id: true },
  });
  const id = ids.find((wanted) => !known.some((webhook) => webhook.id === wanted));
  if (id === undefined) return;
  const cause = { en: `No webhook "${id}" is set up.`, zh: `尚未配置 Webhook“${id}”。` };
  throw missing('unknown_webhook', cause, { en: 'Webhooks', zh: 'Webhook' });
}

/** The `plugins` of a bundle's lock, if it has any. A plugin, plugin action or webhook that is missing fails the build. */
export async function pinPlugins(db: Transaction, project: string, versions: { prompt: Prompt }[]) {
  const prompts = versions.map(({ prompt }) => prompt);
  const steps = prompts.flatMap(({ actions }) => actions.flatMap((action) => action.steps));
  const used = prompts.flatMap(({ plugins }) => plugins.map(({ use }) => use));
  const lookups = prompts.flatMap(({ context }) => context?.user?.lookup ?? []);
  const webhooks = [...lookups, ...steps.flatMap(({ webhook }) => webhook ?? [])];
  const pins: [string, string][] = [];

  for (const id of new Set([...used, ...steps.flatMap(({ plugin }) => plugin ?? [])])) {
    const plugin = await db.plugin.findUnique({ where: { project_id: { project, id } } });
    if (!plugin) throw missingPlugin({ en: `No plugin "${id}" is installed.`, zh: `尚未安装插件“${id}”。` });
    const { fingerprint } = plugin;
    const where = { project_fingerprint: { project, fingerprint } };
    const { outline } = await db.pluginVersion.findUniqueOrThrow({ where, select: { outline: true } });
    const { name } = steps.find((step) => step.plugin === id && !outline.actions.includes(step.name)) ?? {};
    if (name)
      throw missingPlugin({ en: `The plugin "${id}" has no action "${name}".`, zh: `插件“${id}”没有动作“${name}”。` });
    webhooks.push(...outline.manifest.webhooks);
    pins.push([id, fingerprint]);
  }
  await requireWebhooks(db, project, webhooks);
  return pins.length ? Object.fromEntries(pins) : undefined;
}
