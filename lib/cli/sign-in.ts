import { Problem } from '@/lib/domain/problem';
import { DAY_MS } from '@/lib/domain/time';
import type { Wording } from '@/lib/domain/wording';
import { usageError } from './failure';
import { type HttpReply, parseReply, requireSuccess, sendRequest } from './http';
import { type Client, createApiClient } from './server';
import { localize } from './terminal';

/** One line from the terminal or a pipe. A secret is not echoed. */
export async function askLine(question: Wording, isSecret: boolean): Promise<string> {
  const { createInterface } = await import('node:readline');
  const terminal = Boolean(process.stdin.isTTY);
  const lines = createInterface({
    input: process.stdin,
    output: terminal && !isSecret ? process.stderr : undefined,
    terminal,
    prompt: localize(question),
  });
  if (terminal && isSecret) process.stderr.write(localize(question));
  lines.on('SIGINT', () => process.exit(130)).prompt();
  const { value = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (terminal && isSecret) process.stderr.write('\n');
  return value;
}

const cookiesOf = ({ headers }: HttpReply) =>
  (headers['set-cookie'] ?? []).map((cookie) => cookie.split(';')[0]).join('; ');

/** A session for this run alone, for what only people may do. */
export async function signIn(url: string, project: string, email: string) {
  const password = process.env.REINS_PASSWORD || (await askLine({ en: 'Password: ', zh: '密码：' }, true));
  if (!password)
    throw usageError(
      { en: 'No password was given.', zh: '没有提供密码。' },
      { en: 'Type it, pipe it in, or set REINS_PASSWORD.', zh: '请输入密码、通过管道传入，或设置 REINS_PASSWORD。' },
    );
  const challenge = requireSuccess(await sendRequest(`${url}/api/auth/csrf`));
  const fields = { ...parseReply<object>(challenge), email, password, json: 'true' };
  const reply = await sendRequest(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookiesOf(challenge) },
    body: new Blob([JSON.stringify(fields)], { type: 'application/json' }),
  });
  if (reply.status !== 401) requireSuccess(reply);
  const cookie = cookiesOf(reply);
  if (cookie.includes('session-token')) return createApiClient(url, project, { cookie });
  throw new Problem(401, 'wrong_password', {
    cause: { en: 'The email or the password is wrong.', zh: '邮箱或密码不正确。' },
  });
}

/** A key that the person makes for this machine, and that expires by itself. */
export function createKey(
  person: Client,
  name: string,
  scope: 'deploy' | 'runtime',
  environment: string,
  days: number,
) {
  const expiresAt = new Date(Date.now() + days * DAY_MS).toISOString();
  return person.call('POST /keys', { name, scope, environment, expiresAt });
}
