import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { INSTALL_ROOT } from '@/lib/adapters/install';
import { type ApiRoute, buildApiRequest, type Input, type Output } from '@/lib/client/routes';
import { newToken } from '@/lib/control/base/access/credentials';
import { DEFAULT_PROJECT } from '@/lib/control/base/access/first-run';
import { ROLES, type Role } from '@/lib/domain/access/permissions';
import { LOCALES, type Locale } from '@/lib/domain/wording';

const NAMES: Record<Role, string> = {
  admin: 'Alex Chen',
  engineer: 'Sam Rivera',
  business: '林晓',
  committee: '周岚',
  legal: 'Maya Patel',
  viewer: '何雨',
};
/** Half of the customers at once, and quick looks, so that a visitor sees both arms within a minute. */
const QUICK_CANARY = { steps: [50], every: '30m', look: '10s', window: '20s' };

type MemberClient = <R extends ApiRoute>(route: R, input: Input<R>) => Promise<Output<R>>;

/** Calls the API as a person at a browser does. Without an account, as a stranger. */
async function actAs(origin: string, account?: { email: string; password: string }): Promise<MemberClient> {
  let cookie = '';
  async function send(url: string, init?: RequestInit) {
    const response = await fetch(origin + url, { ...init, headers: { cookie } });
    if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
    for (const added of response.headers.getSetCookie()) cookie += `${added.split(';')[0]}; `;
    return response.json();
  }
  if (account) {
    const { csrfToken } = await send('/api/auth/csrf');
    const body = new URLSearchParams({ ...account, csrfToken, json: 'true' });
    await send('/api/auth/callback/credentials', { method: 'POST', body });
  }
  return (route, input) => {
    const { url, ...init } = buildApiRequest(route, input as object, DEFAULT_PROJECT);
    return send(url, init);
  };
}

type Team = Record<'business' | 'engineer' | 'committee', MemberClient>;

const accountOf = (role: Role) => ({ role, name: NAMES[role], email: `${role}@demo.example`, password: newToken() });

async function release({ business, engineer, committee }: Team, prompt: string) {
  const { id } = await engineer('POST /releases', { prompt, environment: 'production' });
  await engineer('POST /releases/{id}/sandbox', { id });
  while ((await engineer('GET /releases/{id}', { id })).sandbox.running) await sleep(200);
  const { digest } = await committee('POST /releases/{id}/admission', { id });
  await business('POST /releases/{id}/signatures', { id, as: 'business', digest });
  await engineer('POST /releases/{id}/signatures', { id, as: 'engineer', digest });
  await engineer('POST /releases/{id}/start', { id });
}

async function openShop(team: Team, language: Locale) {
  const read = (name: string) => fs.readFileSync(path.join(INSTALL_ROOT, 'demo', language, name), 'utf8');
  const source = read('prompt.yaml');
  const { id: prompt, name, examples, knowledge, cases } = parse(source);
  const corpora = { examples: examples.corpus, knowledge: knowledge.corpus, cases };
  for (const kind of ['examples', 'knowledge', 'cases'] as const) {
    const file = new File([read(`${kind}.csv`)], `${kind}.csv`);
    await team.business('POST /corpora/{id}/import', { id: corpora[kind], file, kind, mode: 'replace' });
  }
  await team.business('PUT /prompts/{id}', { id: prompt, source });
  await release(team, prompt);

  const asked = [corpora.examples, corpora.cases].map((id) => team.business('GET /corpora/{id}/rows', { id }));
  const questions = (await Promise.all(asked)).flatMap(({ items }) => items.map(({ input }) => input));
  return { language, name, prompt, examples: corpora.examples, questions };
}

/** Sets up a new install through its API, from its set-up link to two live shops. */
export async function seed(setupLink: string) {
  const { origin, searchParams } = new URL(setupLink);
  const first = accountOf('admin');
  const { role: _, ...firstAccount } = first;
  const others = ROLES.filter((role) => role !== 'admin').map(accountOf);
  await (await actAs(origin))('POST /setup', { ...firstAccount, token: searchParams.get('token') ?? '' });
  const admin = await actAs(origin, first);
  for (const { role, ...account } of others) await admin('POST /members', { ...account, roles: [role] });
  const account = (wanted: Role) => others.find(({ role }) => role === wanted);
  const as = (role: Role) => actAs(origin, account(role));
  const team = { business: await as('business'), engineer: await as('engineer'), committee: await as('committee') };

  // The story starts from examples that the quality gate would have stopped, so it only warns until they are live.
  await admin('PATCH /environments/{id}', { id: 'production', policy: { canary: QUICK_CANARY, quality: 'warn' } });
  const shops = [];
  for (const language of LOCALES) shops.push(await openShop(team, language));
  await admin('PATCH /environments/{id}', { id: 'production', policy: { quality: 'block' } });

  const { key } = await team.engineer('POST /keys', { name: 'Demo', scope: 'runtime', environment: 'production' });
  return { accounts: [first, ...others], shops, key };
}
