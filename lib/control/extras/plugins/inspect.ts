import type { Database } from '@/lib/adapters/database/client';
import { createPluginRunner } from '@/lib/adapters/quickjs/threads';
import { fingerprint } from '@/lib/domain/fingerprint';
import { parseRequest } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { PluginOutline } from '@/lib/runtime/ports/plugins';

const invalid = (cause: Wording, line?: number) =>
  new Problem(422, 'invalid_plugin', { cause, errors: [{ message: cause, line }] });

/** Loads a plugin in the sandbox, where it can call nothing, to read what it declares and exports. */
export async function inspectPlugin(db: Database, text: string) {
  const source = text.replaceAll('\r\n', '\n');
  const version = fingerprint('plugin', source);
  const job = { key: `inspect ${version}`, source, timeoutMs: 2000, memoryMb: 64 };
  const run = await db.caches.of(createPluginRunner)(job, { now: Date.now(), seed: 1 });
  if ('error' in run) {
    const { error, line } = run;
    const [en, zh] = line ? [` (line ${line})`, `（第 ${line} 行）`] : ['', ''];
    throw invalid({ en: `The plugin does not load${en}. ${error.en}`, zh: `插件无法加载${zh}。${error.zh}` }, line);
  }
  const outline = parseRequest(PluginOutline, 'value' in run && run.value);
  const { manifest, hooks, actions, commands } = outline;
  if (!hooks.length && !actions.length && !commands.length)
    throw invalid({ en: 'The plugin exports no hook, action or command.', zh: '插件没有导出任何钩子、动作或命令。' });
  const gate = hooks.find((hook) => hook.endsWith('Action'));
  if (gate && !manifest.permissions.includes('actions:gate')) {
    throw invalid({
      en: `${gate} needs "actions:gate" among the manifest's permissions.`,
      zh: `使用 ${gate} 需要在 manifest 的 permissions 中声明“actions:gate”。`,
    });
  }
  return { source, fingerprint: version, outline };
}
