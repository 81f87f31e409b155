import { z } from 'zod';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import type { Verdict } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { PluginUse } from '@/lib/domain/prompt/sections/plugins';
import type { Wording } from '@/lib/domain/wording';
import type { ActionOutcome } from '../ports/actions';
import type { Hook, PluginOutline, PluginPermission, Plugins } from '../ports/plugins';
import type { TurnScope } from '../turn/dialogue';
import type { VerdictLog } from '../turn/log';
import type { TurnRequest } from '../turn/request';

type HookContext = {
  plugins: Plugins;
  log: VerdictLog;
  request: Pick<TurnRequest, 'project' | 'environment' | 'prompt'>;
  bundle: Bundle;
  /** The customer's words. */
  question: string;
};

type Loaded = PluginUse & PluginOutline & { fingerprint: string };

const Text = z.string().min(1).max(100_000);
const RETURNS = {
  beforeModel: z.strictObject({ note: Text, reply: Text }).partial(),
  afterModel: z.strictObject({ reply: Text }).partial(),
  beforeAction: z.strictObject({ refuse: Text }).partial(),
  afterAction: z.strictObject({ result: z.unknown() }).partial(),
  commands: z.strictObject({ reply: Text }),
};
type Returned<Name extends keyof typeof RETURNS> = z.infer<(typeof RETURNS)[Name]>;

/** Names the plugin in the trace, with the version that ran. */
export function pluginVerdict(
  id: string,
  { lock }: Bundle,
  outcome: Verdict['outcome'],
  reason: string,
  detail = '',
): Verdict {
  return {
    guard: `plugin:${id}`,
    outcome,
    reason,
    detail: `${id}@${lock.plugins?.[id]?.slice(0, 12)} ${detail}`.trim(),
  };
}

const may = ({ manifest }: Loaded, permission: PluginPermission) => manifest.permissions.includes(permission);

/** A plugin is given only what it may read. `words` is whatever a customer or the model said. */
async function invoke<Name extends keyof typeof RETURNS>(
  context: HookContext,
  plugin: Loaded,
  path: [Name, ...string[]],
  scope: TurnScope,
  { given = {}, words = {} },
): Promise<Returned<Name> | undefined> {
  const { plugins, request, log } = context;
  const { use, fingerprint } = plugin;
  const [name] = path;
  const trace = (outcome: Verdict['outcome'], reason: string, detail?: string) =>
    log.addVerdict(pluginVerdict(use, context.bundle, outcome, reason, detail));

  function fail(error: Wording) {
    // An action that has happened cannot be blocked any more.
    const blocks = plugin.on_failure === 'block' && name !== 'afterAction';
    trace(blocks ? 'refuse' : 'pass', 'plugin_failed', `${path.join('.')}: ${error.en}`);
    if (!blocks) return undefined;
    throw new Problem(502, 'plugin_failed', {
      cause: { en: `The plugin "${use}" failed. ${error.en}`, zh: `插件“${use}”运行失败。${error.zh}` },
    });
  }

  const argument = {
    ...given,
    settings: plugin.settings,
    prompt: request.prompt,
    environment: request.environment,
    ...(may(plugin, 'messages:read') && { question: context.question, ...words }),
    ...(may(plugin, 'facts:read') && scope),
  };
  const result = await plugins.call({ project: request.project, fingerprint, path, argument });
  if ('error' in result) return fail(result.error);
  const { data, error } = RETURNS[name].safeParse(result.value ?? {});
  if (error) {
    const fields = Object.keys(RETURNS[name].shape).join(', ');
    return fail({
      en: `${name} must return an object with: ${fields}.`,
      zh: `${name} 必须返回对象，可用字段：${fields}。`,
    });
  }
  const changes = Object.keys(data).length > 0;
  if (changes && name.endsWith('Model') && !may(plugin, 'reply:write'))
    return fail({ en: 'It lacks the permission reply:write.', zh: '它没有 reply:write 权限。' });
  trace('refuse' in data ? 'refuse' : changes ? 'change' : 'pass', path.join('.'));
  return data as Returned<Name>;
}

/** The hooks of a prompt's plugins, each at the version that the bundle pins. A hook that blocks throws a Problem. */
export async function loadPluginHooks(
  { ports, log }: { ports: { plugins: Plugins }; log: VerdictLog },
  { request, bundle }: Pick<HookContext, 'request' | 'bundle'>,
  { prompt, question }: { prompt: Prompt; question: string },
) {
  const context = { plugins: ports.plugins, log, request, bundle, question };
  const plugins = await Promise.all(
    prompt.plugins.map(async (use): Promise<Loaded> => {
      const fingerprint = bundle.lock.plugins?.[use.use] as string;
      return { ...use, ...(await ports.plugins.outline(request.project, fingerprint)), fingerprint };
    }),
  );
  const having = (hook: Hook) => plugins.filter(({ hooks }) => hooks.includes(hook));

  return {
    /** The reply to a slash command. Any other message, an unknown command too, is the model's to answer. */
    async command(scope: TurnScope): Promise<string | undefined> {
      const [typed = '', name = ''] = /^\s*[/／](\S{1,64})(?:\s+|$)/.exec(question) ?? [];
      const plugin = plugins.find(({ commands }) => commands.includes(name));
      if (!plugin) return;
      const given = { text: question.slice(typed.length) };
      return (await invoke(context, plugin, ['commands', name], scope, { given }))?.reply;
    },

    /** `notes` are reference material for the model. With a `reply`, no model is called. */
    async beforeModel(scope: TurnScope, sent: ChatMessage[]): Promise<{ notes: string[]; reply?: string }> {
      const notes: string[] = [];
      for (const plugin of having('beforeModel')) {
        const messages = sent.map((message) => ({ role: message.role, text: textOf(message) }));
        const { note, reply } = (await invoke(context, plugin, ['beforeModel'], scope, { words: { messages } })) ?? {};
        if (note) notes.push(note);
        if (reply) return { notes, reply };
      }
      return { notes };
    },

    /** Whether a stream must wait for the whole reply, because `afterModel` may change or block it. */
    holdsReply: having('afterModel').some((plugin) => may(plugin, 'reply:write') || plugin.on_failure === 'block'),

    async afterModel(scope: TurnScope, text: string): Promise<string> {
      let reply = text;
      for (const plugin of having('afterModel'))
        reply = (await invoke(context, plugin, ['afterModel'], scope, { words: { reply } }))?.reply ?? reply;
      return reply;
    },

    /** Why a plugin refuses the action, if one does. */
    async beforeAction(scope: TurnScope, action: string, args: object): Promise<string | undefined> {
      for (const plugin of having('beforeAction')) {
        const fields = { given: { action, args }, words: { question: scope.question } };
        const { refuse } = (await invoke(context, plugin, ['beforeAction'], scope, fields)) ?? {};
        if (refuse) return refuse;
      }
    },

    /** A plugin may change the result that the model is shown, but never the state. */
    async afterAction(scope: TurnScope, action: string, args: object, outcome: ActionOutcome): Promise<ActionOutcome> {
      let shown = outcome;
      for (const plugin of having('afterAction')) {
        const fields = { given: { action, args, ...shown }, words: { question: scope.question } };
        shown = { ...shown, ...(await invoke(context, plugin, ['afterAction'], scope, fields)) };
      }
      return shown;
    },
  };
}
export type PluginHooks = Awaited<ReturnType<typeof loadPluginHooks>>;
