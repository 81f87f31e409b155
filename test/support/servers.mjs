import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const SERVING = { NODE_ENV: 'production', PORT: '0' };
const QUICK_START = JSON.stringify(path.join(import.meta.dirname, 'quick-start.cjs'));
/** A benchmark's server runs as a user's does. */
const SHORT_LIVED = process.env.VITEST && {
  NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --require ${QUICK_START}`,
};
/** A stop takes longer only when a test has left work hanging, and then a new process is cheaper. */
const STOP_MS = 1000;

/** A child that does not outlive this process. */
function adopt(child) {
  const killChild = () => child.kill('SIGKILL');
  process.once('exit', killChild);
  return { child, closed: once(child, 'close').then(() => process.off('exit', killChild)) };
}

/** Collects a process's output from now on, and resolves when that says where it serves. */
function untilServing({ child, closed }) {
  const server = { pid: child.pid, output: '', kill: (signal = 'SIGKILL') => child.kill(signal) && closed };
  return new Promise((resolve, reject) => {
    const listen = (text) => {
      server.output += text;
      if (/"level":[56]0/.test(text)) process.stderr.write(text);
      server.url ??= server.output.match(/serving (http\S+)\n/)?.[1];
      if (server.url) resolve(server);
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', listen);
    closed.then(() => reject(new Error(server.output)));
  });
}

/** Runs a built entry until it says where it serves. */
export function launch(file, parameters, env) {
  const child = spawn(process.execPath, [file, ...parameters], {
    env: { ...process.env, ...SERVING, ...SHORT_LIVED, ...env },
  });
  return untilServing(adopt(child));
}

/** Processes whose install has stopped. */
const idle = [];

/** As `launch` without the panel, but in the process that an earlier server `release`d, if there is one. */
export async function launchReusing(file, env) {
  const host = path.join(import.meta.dirname, 'reusable-server.mjs');
  const options = { env: { ...process.env, ...SERVING }, execArgv: [], silent: true };
  const adopted = idle.pop() ?? adopt(fork(host, [file, '--no-panel'], options));
  const { child, closed } = adopted;
  child.send({ command: 'start', variables: { ...SERVING, ...env } });
  const server = await untilServing(adopted);

  return Object.assign(server, {
    async release() {
      for (const stream of [child.stdout, child.stderr]) stream.removeAllListeners('data').resume();
      child.send({ command: 'stop' }, () => {});
      const [answer] = await Promise.race([once(child, 'message'), closed.then(() => []), sleep(STOP_MS, [])]);
      if (answer === 'stopped') idle.push(adopted);
      else await server.kill();
    },
  });
}
