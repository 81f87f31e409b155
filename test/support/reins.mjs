import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ROOT } from '../../scripts/build.mjs';
import { hostEmbedded, query } from './database.mjs';
import { borrowDatabase } from './reusable-database.mjs';
import { launch, launchReusing } from './servers.mjs';
import { createSession, ok } from './session.mjs';

export { launch };

export const PASSWORD = 'correct horse battery';
export const ADMIN = { email: 'admin@example.com', password: PASSWORD };

/** With this set, each install gets a new database on that PostgreSQL server instead of an embedded one. */
const SERVER = process.env.TEST_DATABASE_URL;
/** Set by `prepare-reuse.mjs`, so never in a benchmark. */
const KEPT = process.env.TEST_KEPT_FOLDER;

/** A migrated embedded database to copy, since creating one takes seconds. */
function templateFolder() {
  const migrations = path.join(ROOT, 'prisma/migrations');
  const hash = createHash('sha256');
  for (const name of fs.readdirSync(migrations).sort())
    hash.update(name).update(fs.readFileSync(path.join(migrations, name, 'migration.sql')));
  return path.join(ROOT, 'node_modules/.cache', `reins-${hash.digest('hex').slice(0, 12)}`);
}

export async function prepareTemplate() {
  const template = templateFolder();
  if (SERVER || fs.existsSync(template)) return;
  const reins = await startReins({ admin: false, embedded: true });
  await reins.kill('SIGTERM');
  fs.cpSync(path.join(reins.data, 'db/pg'), `${template}.new`, { recursive: true });
  fs.renameSync(`${template}.new`, template);
  await reins.stop();
}

async function createDatabase(data, server) {
  if (!server) {
    if (fs.existsSync(templateFolder())) fs.cpSync(templateFolder(), path.join(data, 'db/pg'), { recursive: true });
    return {
      url: `postgresql://postgres@localhost/postgres?host=${encodeURIComponent(path.join(data, 'db'))}`,
      drop() {},
    };
  }
  const name = `reins_${randomUUID().replaceAll('-', '')}`;
  await query(server, `CREATE DATABASE ${name}`);
  return { url: new URL(name, server).href, drop: () => query(server, `DROP DATABASE ${name} WITH (FORCE)`) };
}

/** An embedded database that no server has started, so that it can outlast one. */
async function hostDatabase() {
  const folder = fs.mkdtempSync(path.join(KEPT, 'db-'));
  await createDatabase(folder);
  const { url, stop } = await hostEmbedded(folder);
  return { url, drop: stop };
}

const isOnly = (object, names) => Object.keys(object ?? {}).every((name) => names.test(name));

/**
 * A real, empty install with its admin signed in. `panel` may be true or 'dev'. `prepare` gets its data folder first.
 * With only settings of Reins it may start in the processes of an earlier file, whose code is warm. `embedded: true` has its own.
 */
export async function startReins(options) {
  const {
    panel = false,
    admin = true,
    server: databaseServer = SERVER,
    embedded = !databaseServer,
    folder = os.tmpdir(),
    env = {},
    prepare,
    dist = path.join(ROOT, 'dist'),
  } = options ?? {};
  const reusesServer = KEPT && isOnly(options, /^(admin|env)$/) && isOnly(env, /^REINS_/);
  const reusesDatabase = KEPT && embedded && isOnly(options, /^(admin|env)$/);
  const data = fs.mkdtempSync(path.join(folder, 'reins-'));
  const database = reusesDatabase
    ? await borrowDatabase(hostDatabase)
    : await createDatabase(data, !embedded && databaseServer);
  await prepare?.(data);
  const variables = {
    REINS_DATA: data,
    DATABASE_URL: embedded && !reusesDatabase ? '' : database.url,
    ...(admin && { REINS_ADMIN_EMAIL: ADMIN.email, REINS_ADMIN_PASSWORD: PASSWORD }),
    ...(panel === 'dev' && { NODE_ENV: 'development' }),
    ...env,
  };
  const entry = path.join(dist, 'start.js');
  const start = (parameters, more) => launch(entry, parameters, { ...variables, ...more });
  const flags = { true: [], false: ['--no-panel'], dev: ['--dev'] }[panel];
  const startMain = (more) => (reusesServer ? launchReusing(entry, { ...variables, ...more }) : start(flags, more));
  let server = await startMain();
  const { url } = server;
  const session = (headers) => createSession(() => url, headers);
  const replicas = [];

  const reins = {
    url,
    data,
    databaseUrl: database.url,
    session,
    admin: session(),
    get pid() {
      return server.pid;
    },
    output: () => server.output,
    sql: async (text, values) => (await query(database.url, text, values)).rows,
    kill: (signal) => server.kill(signal),

    /** Ends it (by default with kill -9) and starts it again on the same port and data. */
    async restart(signal) {
      await server.kill(signal);
      server = await startMain({ PORT: new URL(url).port });
    },

    /** Another process on the same database. */
    async replica(parameters = ['--runtime'], more = {}) {
      const replica = await start(parameters, { DATABASE_URL: database.url, ...more });
      replicas.push(replica);
      return replica;
    },

    /** A new member, signed in. */
    async as(roles, name = [roles].flat().join('-')) {
      const account = { email: `${randomUUID()}@example.com`, password: PASSWORD };
      const { id } = await ok(reins.admin.post('/members', { ...account, name, roles: [roles].flat() }));
      const member = Object.assign(session(), { id, ...account });
      await ok(member.logIn(account));
      return member;
    },

    /** A caller that holds a new key, which is its `key`. */
    async key({ scope = 'runtime', environment = 'staging', owner = reins.admin, ...fields } = {}) {
      const { id, key } = await ok(owner.post('/keys', { name: 'test', scope, environment, ...fields }));
      return Object.assign(session({ authorization: `Bearer ${key}` }), { id, key });
    },

    async stop() {
      await Promise.all([server, ...replicas].map(({ kill, release = kill }) => release()));
      await database.drop();
      fs.rmSync(data, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  if (admin) await ok(reins.admin.logIn(ADMIN));
  return reins;
}
