import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { childrenOf } from '../../bench/support/processes.mjs';
import { DEBIAN, findProgram } from './programs.mjs';
import { until } from './until.mjs';

function findPrograms() {
  const found = findProgram('initdb');
  if (found) return path.dirname(found);
  throw new Error(
    `This needs PostgreSQL's programs initdb and postgres, on PATH or under ${DEBIAN}. On Debian: apt-get install postgresql`,
  );
}

/** PostgreSQL refuses to run as root. */
function ownerOf(folder) {
  if (process.getuid() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'postgres'])));
  fs.chownSync(folder, uid, gid);
  return { uid, gid };
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** kill -9 of a process with its children. It is frozen first, so that it neither tidies up nor starts another. */
export function killFamily(pid) {
  process.kill(pid, 'SIGSTOP');
  for (const member of [...childrenOf(pid), pid]) process.kill(member, 'SIGKILL');
}

/**
 * A PostgreSQL server of its own in a temporary folder. Its settings are the defaults, so that commits are flushed,
 * unless `settings` says otherwise. `files` go into its data folder.
 */
export async function startPostgres({ settings = {}, files = {} } = {}) {
  const programs = findPrograms();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-postgres-'));
  const options = { cwd: folder, ...ownerOf(folder) };
  const port = await freePort();
  const creation = '-D data -U postgres -A trust -E UTF8 --locale=C.UTF-8 --no-sync';
  execFileSync(`${programs}/initdb`, creation.split(' '), { ...options, stdio: 'pipe' });
  const lines = Object.entries(settings).map(([name, value]) => `${name} = '${value}'\n`);
  fs.appendFileSync(path.join(folder, 'data/postgresql.conf'), lines.join(''));
  for (const [name, content] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, 'data', name), content, { mode: 0o600 });
    ownerOf(path.join(folder, 'data', name));
  }
  let child;
  let log = '';
  const isRunning = () => child?.exitCode === null && child.signalCode === null;

  function isReady() {
    // After a kill, a start fails until the last of the old processes is gone.
    if (!isRunning()) {
      const parameters = ['-D', 'data', '-p', port, '-h', '127.0.0.1', '-k', ''];
      child = spawn(`${programs}/postgres`, parameters, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
      child.stderr.on('data', (text) => {
        log = (log + text).slice(-2000);
      });
    }
    const lock = fs.readFileSync(path.join(folder, 'data/postmaster.pid'), 'utf8');
    if (lock.startsWith(`${child.pid}\n`) && /^ready/m.test(lock)) return true;
    throw new Error(log);
  }

  async function end(signal) {
    const ended = once(child, 'exit');
    signal();
    await ended;
  }

  function remove() {
    process.off('exit', remove);
    // Unlike a kill, this frees its shared memory.
    child.kill('SIGQUIT');
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.once('exit', remove);

  const postgres = {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    get pid() {
      return child.pid;
    },
    start: () => until('PostgreSQL to start', isReady),
    stop: () => end(() => child.kill('SIGINT')),
    kill: () => end(() => killFamily(child.pid)),
    remove,
  };
  await postgres.start();
  return postgres;
}

/** PgBouncer before this server, with its defaults but for `settings`. Its `url` holds the password that it wants. */
export async function startPgBouncer(serverUrl, settings = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-pgbouncer-'));
  const port = await freePort();
  const all = { listen_addr: '127.0.0.1', listen_port: port, unix_socket_dir: '', auth_file: 'users', ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = ${value}`);
  const databases = `* = host=127.0.0.1 port=${new URL(serverUrl).port}`;
  fs.writeFileSync(path.join(folder, 'ini'), ['[databases]', databases, '[pgbouncer]', ...lines, ''].join('\n'));
  fs.writeFileSync(path.join(folder, 'users'), '"postgres" "pooled"\n');
  const child = spawn(findProgram('pgbouncer'), ['ini'], { cwd: folder, ...ownerOf(folder) });
  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-2000);
  });

  function remove() {
    process.off('exit', remove);
    child.kill('SIGKILL');
    fs.rmSync(folder, { recursive: true, force: true });
  }
  process.once('exit', remove);
  await until('PgBouncer to start', () => log.includes('process up') || Promise.reject(new Error(log)));
  return { url: `postgresql://postgres:pooled@127.0.0.1:${port}/postgres`, remove };
}
