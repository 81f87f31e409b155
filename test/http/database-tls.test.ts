import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectDatabase } from '@/lib/adapters/database/client';
import { withSession } from '@/lib/adapters/database/connection';
import { createAuthority } from '../support/certificates.mjs';
import { maintain } from '../support/database.mjs';
import { startPostgres } from '../support/postgres.mjs';
import { findProgram, lacks } from '../support/programs.mjs';
import { startReins } from '../support/reins.mjs';
import { saveCorpus } from '../support/ship.mjs';

const HOW = "SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
const RULES = `host all postgres 127.0.0.1/32 trust
hostssl all tls_only 127.0.0.1/32 trust
hostnossl all plain_only 127.0.0.1/32 trust
hostssl all by_certificate 127.0.0.1/32 cert
`;

describe.skipIf(lacks('initdb', 'psql', 'openssl'))('TLS to the database', () => {
  let ours;
  let theirs;
  let secure;
  let plain;
  let home;

  /** The certificate names localhost, and not 127.0.0.1. */
  const address = (query: string, { server = secure, host = 'localhost', user = 'postgres' } = {}) =>
    `postgresql://${user}@${host}:${new URL(server.url).port}/postgres?${query}`;
  const byReins = (url: string) => withSession(url, async (client) => (await client.query(HOW)).rows[0].how);

  async function expectAsLibpq(url: string) {
    const db = connectDatabase(url);
    const [libpq, session, pool] = await Promise.all(
      [
        promisify(execFile)(findProgram('psql'), ['-XAtwc', HOW, url]).then(({ stdout }) => stdout.trim()),
        byReins(url),
        db.pool.query(HOW).then(({ rows }) => rows[0].how),
      ].map((outcome) => outcome.catch(() => 'refused')),
    );
    await db.pool.end();
    expect({ url, session, pool }).toEqual({ url, session: libpq, pool: libpq });
    return libpq;
  }

  beforeAll(async () => {
    [ours, theirs, home] = [createAuthority(), createAuthority(), fs.mkdtempSync(path.join(os.tmpdir(), 'reins-'))];
    const { cert, key } = ours.issue('localhost');
    const files = { 'server.crt': cert, 'server.key': key, 'root.crt': ours.cert, 'pg_hba.conf': RULES };
    secure = await startPostgres({ settings: { ssl: 'on', ssl_ca_file: 'root.crt', fsync: 'off' }, files });
    plain = await startPostgres();
    for (const role of ['tls_only', 'plain_only', 'by_certificate'])
      await withSession(secure.url, (client) => client.query(`CREATE ROLE ${role} LOGIN`));
  });
  afterEach(() => vi.unstubAllEnvs());
  afterAll(() => {
    for (const part of [ours, theirs, secure, plain]) part.remove();
    fs.rmSync(home, { recursive: true });
  });

  test.each(['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'])(
    'sslmode=%s connects, and encrypts, exactly when psql does',
    async (mode) => {
      const outcomes = new Set();
      for (const root of ['', `&sslrootcert=${ours.certFile}`, `&sslrootcert=${theirs.certFile}`])
        for (const to of [{}, { host: '127.0.0.1' }, { server: plain }, { user: 'tls_only' }, { user: 'plain_only' }])
          outcomes.add(await expectAsLibpq(address(`sslmode=${mode}${root}`, to)));
      expect(outcomes.size).toBeGreaterThan(1);
    },
  );

  test("so do no sslmode, a client's certificate, the variables and the usual file", async () => {
    expect(await expectAsLibpq(address(''))).toBe('tls');
    expect(await expectAsLibpq(address('', { server: plain }))).toBe('plain');
    const { certFile, keyFile } = ours.issue('by_certificate');
    const login = `sslmode=require&sslcert=${certFile}&sslkey=${keyFile}`;
    expect(await expectAsLibpq(address(login, { user: 'by_certificate' }))).toBe('tls');

    vi.stubEnv('HOME', home).stubEnv('PGSSLMODE', 'require');
    expect(await expectAsLibpq(address('', { server: plain }))).toBe('refused');
    fs.cpSync(theirs.certFile, path.join(home, '.postgresql/root.crt'));
    expect(await expectAsLibpq(address(''))).toBe('refused');
    vi.stubEnv('PGSSLROOTCERT', ours.certFile);
    expect(await expectAsLibpq(address(''))).toBe('tls');
  });

  test('a failure names its cause and the parameter to change', async () => {
    const failures = [
      [address('sslmode=verify-full'), /not trusted.*sslrootcert/],
      [address('sslmode=verify-ca'), /not trusted.*sslrootcert/],
      [address('sslrootcert=system'), /not trusted.*sslrootcert/],
      [address('ssl=true'), /not trusted.*sslrootcert/],
      [address(`sslrootcert=${theirs.certFile}`), /not trusted.*sslrootcert/],
      [address(`sslmode=verify-full&sslrootcert=${ours.certFile}`, { host: '127.0.0.1' }), /another name.*verify-ca/],
      [address(`sslmode=require&sslrootcert=${home}/none.pem`), /sslrootcert is .*none.pem, which cannot be read/],
      [address('sslmode=require', { server: plain }), /does not offer TLS/],
      [address('sslmode=required'), /"required".*verify-full/],
      [address('', { user: 'by_certificate' }), /valid client certificate/],
    ];
    for (const [url, message] of failures) await expect(byReins(url), url).rejects.toThrow(message);
    expect(await byReins(address('sslmode=no-verify&uselibpqcompat=true'))).toBe('tls');
  });

  test('Reins, its threads and its backup run on sslmode=require, and verify-full stops the start', async () => {
    await withSession(secure.url, (client) => client.query('CREATE DATABASE shop OWNER tls_only'));
    const DATABASE_URL = address('sslmode=require', { user: 'tls_only' }).replace('/postgres?', '/shop?');
    const reins = await startReins({ embedded: true, env: { DATABASE_URL, REINS_LANG: 'en' } });
    onTestFinished(reins.stop);
    await saveCorpus(reins.admin, 'faq', [{ input: 'Hello', output: 'Hi' }]);
    const file = path.join(reins.data, 'backup.reins');
    expect(await maintain({ DATABASE_URL, REINS_DATA: reins.data }, 'backup', file)).toMatchObject({ code: 0 });
    expect(reins.output()).not.toMatch(/warning|"level":[456]0/i);
    const strict = { DATABASE_URL: DATABASE_URL.replace('require', 'verify-full') };
    await expect(reins.replica(['--runtime'], strict)).rejects.toThrow(/could not start.*sslrootcert/);
  });
});
