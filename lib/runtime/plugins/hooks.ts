import { z } from 'zod';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { type Message, textOf } from '@/lib/domain/conversation/message';
import type { Verdict } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { PluginUse } from '@/lib/domain/prompt/sections/plugins';
import type { Wording } from '@/lib/domain/wording';
import type { ActionPorts, Occasion, Outcome } from '../ports/actions';
import type { Hook, Outline, PluginPermission } from '../ports/plugins';

export type HookContext = {
  ports: ActionPorts;
  prompt: Prompt;
  bundle: Bundle;
  occasion: Occasion;
  /** What conditions read: facts, input, user and context. */
  scope: Record<string, unknown>;
  /** Each decision is added. */
  verdicts: Verdict[];
};

type Loaded = PluginUse & Outline & { fingerprint: string };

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
function argumentFor(plugin: Loaded, { occasion, scope }: HookContext, given: object, words: object) {
  return {
    ...given,
    settings: plugin.settings,
    prompt: occasion.prompt,
    environment: occasion.environment,
    ...(may(plugin, 'messages:read') && { question: occasion.question, ...words }),
    ...(may(plugin, 'facts:read') && scope),
  };
}

async function invoke<Name extends keyof typeof RETURNS>(
  context: HookContext,
  plugin: Loaded,
  path: [Name, ...string[]],
  { given = {}, words = {} },
): Promise<Returned<Name> | undefined> {
  const { ports, occasion, verdicts } = context;
  const { use, fingerprint } = plugin;
  const [name] = path;
  const trace = (outcome: Verdict['outcome'], reason: string, detail?: string) =>
    verdicts.push(pluginVerdict(use, context.bundle, outcome, reason, detail));

  function fail(error: Wording) {
    // An action that has happened cannot be blocked any more.
    const blocks = plugin.on_failure === 'block' && name !== 'afterAction';
    trace(blocks ? 'refuse' : 'pass', 'plugin_failed', `${path.join('.')}: ${error.en}`);
    if (!blocks) return undefined;
    throw new Problem(502, 'plugin_failed', {
      cause: { en: `The plugin "${use}" failed. ${error.en}`, zh: `插件“${use}”运行失败。${error.zh}` },
    });
  }

  const argument = argumentFor(plugin, context, given, words);
  const result = await ports.plugins.call({ project: occasion.project, fingerprint, path, argument });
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
export async function pluginHooks(context: HookContext) {
  const { ports, prompt, bundle, occasion } = context;
  const plugins = await Promise.all(
    prompt.plugins.map(async (use): Promise<Loaded> => {
      const fingerprint = bundle.lock.plugins?.[use.use] as string;
      return { ...use, ...(await ports.plugins.outline(occasion.project, fingerprint)), fingerprint };
    }),
  );
  const having = (hook: Hook) => plugins.filter(({ hooks }) => hooks.includes(hook));

  return {
    /** The reply to a slash command. Any other message, an unknown command too, is the model's to answer. */
    async command(): Promise<string | undefined> {
      const [typed = '', name = ''] = /^\s*[/／](\S{1,64})(?:\s+|$)/.exec(occasion.question) ?? [];
      const plugin = plugins.find(({ commands }) => commands.includes(name));
      if (!plugin) return;
      const given = { text: occasion.question.slice(typed.length) };
      return (await invoke(context, plugin, ['commands', name], { given }))?.reply;
    },

    /** `notes` are reference material for the model. With a `reply`, no model is called. */
    async beforeModel(sent: Message[]): Promise<{ notes: string[]; reply?: string }> {
      const notes: string[] = [];
      for (const plugin of having('beforeModel')) {
        const messages = sent.map((message) => ({ role: message.role, text: textOf(message) }));
        const { note, reply } = (await invoke(context, plugin, ['beforeModel'], { words: { messages } })) ?? {};
        if (note) notes.push(note);
        if (reply) return { notes, reply };
      }
      return { notes };
    },

    /** Whether a stream must wait for the whole reply, because `afterModel` may change or block it. */
    holdsReply: having('afterModel').some((plugin) => may(plugin, 'reply:write') || plugin.on_failure === 'block'),

    async afterModel(text: string): Promise<string> {
      let reply = text;
      for (const plugin of having('afterModel'))
        reply = (await invoke(context, plugin, ['afterModel'], { words: { reply } }))?.reply ?? reply;
      return reply;
    },

    /** Why a plugin refuses the action, if one does. */
    async beforeAction(action: string, args: object): Promise<string | undefined> {
      for (const plugin of having('beforeAction')) {
        const { refuse } = (await invoke(context, plugin, ['beforeAction'], { given: { action, args } })) ?? {};
        if (refuse) return refuse;
      }
    },

    /** A plugin may change the result that the model is shown, but never the state. */
    async afterAction(action: string, args: object, outcome: Outcome): Promise<Outcome> {
      let shown = outcome;
      for (const plugin of having('afterAction'))
        shown = {
          ...shown,
          ...(await invoke(context, plugin, ['afterAction'], { given: { action, args, ...shown } })),
        };
      return shown;
    },
  };
}
export type PluginHooks = Awaited<ReturnType<typeof pluginHooks>>;
