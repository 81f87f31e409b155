import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { INSTALL_ROOT } from '@/lib/adapters/install';
import { newToken } from '@/lib/control/base/access/credentials';
import { ROLES, type Role } from '@/lib/domain/access/permissions';
import { LOCALES, type Locale } from '@/lib/domain/wording';
import { actAs, type MemberClient } from './member';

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
  const as = (wanted: Role) =>
    actAs(
      origin,
      others.find(({ role }) => role === wanted),
    );
  const team = { business: await as('business'), engineer: await as('engineer'), committee: await as('committee') };

  // The story starts from examples that the quality gate would have stopped, so it only warns until they are live.
  await admin('PATCH /environments/{id}', { id: 'production', policy: { canary: QUICK_CANARY, quality: 'warn' } });
  const shops = [];
  for (const language of LOCALES) shops.push(await openShop(team, language));
  await admin('PATCH /environments/{id}', { id: 'production', policy: { quality: 'block' } });

  const { key } = await team.engineer('POST /keys', { name: 'Demo', scope: 'runtime', environment: 'production' });
  return { accounts: [first, ...others], shops, key };
}
