import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { promisify } from 'node:util';

/** Each command in a Markdown page's `sh` blocks. */
export const commandsIn = (file) =>
  [...fs.readFileSync(file, 'utf8').matchAll(/^```sh\n(.*?)^```/gms)].flatMap(([, block]) =>
    block.trim().split(/(?<!\\)\n/),
  );

const DOCUMENTED_URL = 'http://127.0.0.1:3000';
const KEEPS_SERVING = /^(npm start|npm run demo|npx reins start)\b/;

/** A reader's terminal. A command that serves gets a free port, which then stands in for the documented one. */
export function openTerminal(cwd, variables) {
  // What npm told this script about the checkout must not reach a reader's own npm.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|INIT_CWD|REINS_|DATABASE_URL)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), PORT: '0', LC_ALL: 'C.UTF-8', ...variables };
  const servers = [];

  function serve(command) {
    const child = spawn('bash', ['-c', command], { cwd, env, detached: true });
    const closed = once(child, 'close');
    servers.push(() => child.exitCode === null && process.kill(-child.pid, 'SIGTERM') && closed);
    let output = '';
    return new Promise((resolve, reject) => {
      const listen = (text) => {
        output += text;
        terminal.url = output.match(/serving (http\S+)\s/)?.[1] ?? terminal.url;
        if (/serving http\S+\s/.test(output)) resolve(output);
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', listen);
      closed.then(() => reject(new Error(`${command}\n${output}`)));
    });
  }

  const terminal = {
    env,
    url: undefined,
    /** Resolves to what it printed, and rejects unless it exits with 0. */
    async run(command) {
      if (KEEPS_SERVING.test(command)) return serve(command);
      const [, exported, line] = command.replaceAll(DOCUMENTED_URL, terminal.url).match(/^(?:export (\w+)=\$\()?(.*)/s);
      const script = exported ? line.slice(0, -1) : line;
      const { stdout } = await promisify(execFile)('bash', ['-c', script], { cwd, env, maxBuffer: Infinity });
      if (exported) env[exported] = stdout.trim();
      return stdout;
    },
    close: () => Promise.all(servers.splice(0).map((stop) => stop())),
  };
  return terminal;
}
