/**
 * Runs inside the sandbox before the plugin, and is all that connects the two. The plugin could tamper with it, so
 * nothing that it returns is trusted.
 *
 * A plugin never waits in its thread. When it calls a webhook the run ends there; the call is made outside, and the
 * function runs again from the start with the answer at hand. Time and chance are the same in each run.
 */
export const DRIVER = `(request) => {
  const { path, argument, answers, now, seed } = JSON.parse(request);
  const { stringify } = JSON;
  let chance = seed;
  Math.random = () => (chance = (chance * 48271) % 2147483647) / 2147483647;
  globalThis.Date = class extends Date {
    constructor(...parts) { super(...(parts.length ? parts : [now])); }
    static now() { return now; }
  };

  let outcome;
  let calls = 0;
  const wanted = [];
  const call = (webhook, data) => new Promise((resolve, reject) => {
    const answer = answers[calls++];
    if (!answer) wanted.push({ webhook, data });
    else if ('error' in answer) reject(new Error(answer.error));
    else resolve(answer.result);
  });
  const functionsOf = (object) => Object.keys(object ?? {}).filter((name) => typeof object[name] === 'function');
  const outline = (plugin) => ({
    manifest: plugin.manifest ?? {},
    hooks: functionsOf(plugin),
    actions: functionsOf(plugin.actions),
    commands: functionsOf(plugin.commands),
  });

  return {
    async start(loading) {
      try {
        const plugin = await loading;
        const value = path ? await path.reduce((at, key) => at[key], plugin)(argument, { call }) : outline(plugin);
        outcome = { value };
      } catch (error) {
        outcome = { thrown: String(error) };
      }
    },
    finish: () => stringify(wanted.length ? { wanted } : (outcome ?? { thrown: 'It waits for a promise that never settles.' })),
  };
}`;
