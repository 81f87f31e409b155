import { newToken } from '@/lib/control/base/access/credentials';
import { ROLES, type Role } from '@/lib/domain/access/permissions';
import { LOCALES } from '@/lib/domain/wording';
import { actAs } from './member-client';
import { openShop } from './shops';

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

const accountOf = (role: Role) => ({ role, name: NAMES[role], email: `${role}@demo.example`, password: newToken() });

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
  const team = {
    admin,
    business: await as('business'),
    engineer: await as('engineer'),
    committee: await as('committee'),
  };

  // The story starts from examples that the quality gate would have stopped, so it only warns until they are live.
  await admin('PATCH /environments/{id}', { id: 'production', policy: { canary: QUICK_CANARY, quality: 'warn' } });
  const shops = [];
  for (const language of LOCALES) shops.push(await openShop(team, language));
  await admin('PATCH /environments/{id}', { id: 'production', policy: { quality: 'block' } });

  const { key } = await team.engineer('POST /keys', { name: 'Demo', scope: 'runtime', environment: 'production' });
  return { accounts: [first, ...others], shops, key };
}
