import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../scripts/build.mjs';

/** The built `reins` command in a folder, with none of this machine's settings. Its logins go into `config`. */
export function cliIn(folder, config, variables = {}) {
  fs.mkdirSync(folder, { recursive: true });

  function start(args, { env, input } = {}) {
    const child = spawn(process.execPath, [path.join(ROOT, 'dist/reins.js'), ...args], {
      cwd: folder,
      env: { PATH: process.env.PATH, REINS_CONFIG: config, ...variables, ...env },
    });
    const run = { stdout: '', stderr: '', kill: () => child.kill() };
    for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (run[name] += text));
    child.stdin.end(input);
    run.ended = once(child, 'close').then(([code]) => ({ code, stdout: run.stdout, stderr: run.stderr }));
    return run;
  }

  const argsOf = (line) => (Array.isArray(line) ? line : line.split(' '));
  const run = (line, options) => start(argsOf(line), options).ended;
  const at = (name) => path.join(folder, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  function write(name, content) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  }

  return Object.assign(run, {
    folder,
    start,
    at,
    read,
    write,
    edit: (name, from, to) => write(name, read(name).replace(from, to)),
    /** With `--json`: all of stdout, parsed, beside the exit code. */
    async json(line, options) {
      const { code, stdout, stderr } = await run([...argsOf(line), '--json'], options);
      if (!stdout) throw new Error(`No JSON, and exit code ${code}: ${stderr}`);
      return { ...JSON.parse(stdout), code };
    },
  });
}
