// What `sslmode` and its neighbours mean to libpq. The driver gives them other meanings, so it never sees them.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';

const PARAMETER = /^(ssl|sslmode|sslrootcert|sslcert|sslkey|sslpassword|sslcrl|uselibpqcompat)=/;

/** Whether each try is encrypted, in order. */
const TRIES = new Map([
  ['disable', [false]],
  ['allow', [false, true]],
  ['prefer', [true, false]],
  ['require', [true]],
  ['verify-ca', [true]],
  ['verify-full', [true]],
]);
/** The driver's own words, which hosts put in the addresses that they give out for Node. */
const ALIASES = new Map([
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['0', 'disable'],
  ['no-verify', 'require'],
]);

const NOT_OFFERED = /does not support SSL|error establishing an SSL connection/;
const WRONG_NAME = 'ERR_TLS_CERT_ALTNAME_INVALID';
const UNTRUSTED = /^(?!ERR_SSL).*(CERT|CRL|LEAF_SIGNATURE|INVALID_CA)/;

const tlsProblem = (cause: Wording, fix: Wording) => new Problem(503, 'database_tls', { cause, fix });

/** Whether it is a unix socket on this machine, as the embedded database's is. */
export const isUnixSocket = (url: string) => Boolean(new URL(url).searchParams.get('host')?.startsWith('/'));

export function withoutTlsParameters(url: string) {
  const address = new URL(url);
  const parameters = address.search.slice(1).split('&');
  address.search = parameters.filter((parameter) => !PARAMETER.test(parameter)).join('&');
  return address.href;
}

function readFile(parameter: string, named: string | undefined, usualName: string) {
  const file = named ?? path.join(os.homedir(), '.postgresql', usualName);
  if (!named && !fs.existsSync(file)) return undefined;
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw tlsProblem(
      {
        en: `The database's ${parameter} is ${file}, which cannot be read (${code}).`,
        zh: `无法读取数据库的 ${parameter} 文件 ${file}（${code}）。`,
      },
      { en: 'Correct the path in DATABASE_URL.', zh: '请更正 DATABASE_URL 中的路径。' },
    );
  }
}

/** The ways to connect, in order. Files are read each time, so a renewed certificate needs no restart. */
export function tlsAttempts(url: string): (ConnectionOptions | false)[] {
  const { searchParams: query } = new URL(url);
  const given = (name: string) => query.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
  const root = given('sslrootcert');
  // Whoever names a certificate does not expect plain text.
  const usual = query.has('sslrootcert') || query.has('sslcert') ? 'require' : 'prefer';
  const word = query.get('sslmode') || query.get('ssl') || process.env.PGSSLMODE || usual;
  const mode = root === 'system' ? 'verify-full' : (ALIASES.get(word) ?? word);
  const tries = TRIES.get(mode);
  if (!tries) {
    const modes = [...TRIES.keys()].join(', ');
    throw tlsProblem(
      { en: `The database's sslmode is "${word}", which is unknown.`, zh: `无法识别数据库的 sslmode“${word}”。` },
      { en: `Use one of ${modes}.`, zh: `请使用以下之一：${modes}。` },
    );
  }
  if (mode === 'disable' || isUnixSocket(url)) return [false];

  const ca = root === 'system' ? undefined : readFile('sslrootcert', root, 'root.crt');
  const options: ConnectionOptions = {
    ca,
    crl: readFile('sslcrl', given('sslcrl'), 'root.crl'),
    cert: readFile('sslcert', given('sslcert'), 'postgresql.crt'),
    key: readFile('sslkey', given('sslkey'), 'postgresql.key'),
    passphrase: given('sslpassword'),
    rejectUnauthorized: ca !== undefined || mode.startsWith('verify'),
    // A public authority signs for anybody, so without a root of one's own the name is always checked.
    ...(ca !== undefined && mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  return tries.map((isEncrypted) => isEncrypted && options);
}

/** Whether a try with TLS might succeed without, or the other way round. 28000 is a refusal by pg_hba.conf. */
export const isTlsError = ({ code = '', message }: NodeJS.ErrnoException) =>
  code === '28000' || UNTRUSTED.test(code) || /SSL/.test(code + message);

/** One error for the failures of all tries, with the fix if it is known. */
export function explainTls(failures: NodeJS.ErrnoException[]): unknown {
  const { code = '', message } = failures.find(({ code = '' }) => UNTRUSTED.test(code)) ?? {};
  if (code === WRONG_NAME)
    return tlsProblem(
      {
        en: `The database's certificate is for another name (${message}).`,
        zh: `数据库的证书与主机名不符（${message}）。`,
      },
      {
        en: 'Use that name in DATABASE_URL, or sslmode=verify-ca with sslrootcert, which accepts any name.',
        zh: '请在 DATABASE_URL 中使用证书上的名称，或改用 sslmode=verify-ca 并指定 sslrootcert（不检查名称）。',
      },
    );
  if (code)
    return tlsProblem(
      { en: `The database's certificate is not trusted (${message}).`, zh: `数据库的证书不受信任（${message}）。` },
      {
        en: 'In DATABASE_URL, set sslrootcert to the PEM file of the authority that signed it, and check that it has not expired.',
        zh: '请在 DATABASE_URL 中把 sslrootcert 设为签发机构的 PEM 文件，并确认证书没有过期。',
      },
    );
  const refusals = failures.filter(({ message }) => !NOT_OFFERED.test(message));
  const reasons = new Set(refusals.map(({ message }) => message));
  if (refusals[0]) return Object.assign(refusals[0], { message: [...reasons].join('; ') });
  return tlsProblem(
    { en: 'The database does not offer TLS, which sslmode demands.', zh: '数据库未启用 TLS，但 sslmode 要求加密。' },
    {
      en: 'Turn TLS on at the server or its pooler, or take sslmode out of DATABASE_URL.',
      zh: '请在数据库或连接池上启用 TLS，或从 DATABASE_URL 中去掉 sslmode。',
    },
  );
}
