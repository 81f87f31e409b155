import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { User } from '@/lib/adapters/database/generated/client';
import { audit } from '../audit/audit';
import { addressesIn, type Claims, needsUserinfo } from './claims';
import { type Account, accountOf, passwordProofOf, readLogin } from './login';
import { lockAccount } from './reach';

export type Identity = {
  /** As it is configured, and as its discovery document names itself. */
  issuer: { configured: string; discovered: string };
  token: Claims & { sub: string };
  userinfo(): Promise<Claims>;
};

/** With `link`, the password of that address can prove what the provider could not. */
export type SignOnRefusal = {
  refused: 'denied' | 'no_address' | 'not_member' | 'unverified' | 'taken';
  email?: string;
  link?: PendingLink;
};
export type PendingLink = { ssoSubject: string; email: string };

const isMember = { members: { some: {} } };
const inEveryProject = (user: User) => accountOf(user, { ssoEpoch: user.loginEpoch });

async function auditLink(tx: Transaction, { id: userId, name }: Pick<User, 'id' | 'name'>, credentials?: string[]) {
  const where = { userId, credentialId: { in: credentials } };
  for (const { project } of await tx.member.findMany({ where }))
    await audit(tx, { project, actor: { userId, name } }, { action: 'member.sso_linked', subject: `member:${userId}` });
}

/** Unless the account is already somebody's at this provider, so that a recycled address cannot take it over. */
const bind = (db: Database, email: string, issuer: string, ssoSubject: string) =>
  db.$transaction(async (tx) => {
    const isFree = [{ ssoSubject: null }, { ssoSubject }, { NOT: { ssoSubject: { startsWith: `${issuer} ` } } }];
    const [user] = await tx.user.updateManyAndReturn({
      where: { email, ...isMember, OR: isFree },
      data: { ssoSubject },
    });
    if (user) await auditLink(tx, user);
    return user;
  });

/** The member who signed on, or why there is none. Nobody is created here: an admin adds people first. */
export async function signOn(db: Database, { issuer, token, userinfo }: Identity): Promise<Account | SignOnRefusal> {
  const ssoSubject = `${issuer.configured} ${token.sub}`;
  const bound = await db.user.findFirst({ where: { ssoSubject, ...isMember } });
  if (bound) return inEveryProject(bound);

  const more = needsUserinfo(token) ? await userinfo() : {};
  // An address and its `email_verified` count only together.
  const { vouched, claimed } = addressesIn(more.email ? more : token, issuer.discovered);
  for (const email of vouched) {
    const user = await bind(db, email, issuer.configured, ssoSubject);
    if (user) return inEveryProject(user);
  }

  const linked = await db.user.findFirst({
    where: { credentials: { some: { ssoSubject, ...isMember } } },
    include: { credentials: { where: { ssoSubject } } },
  });
  if (linked) return accountOf(linked, passwordProofOf(linked.credentials));

  const taken = await db.user.findFirst({ where: { email: { in: vouched }, ...isMember } });
  const email = taken?.email ?? claimed;
  if (!email) return { refused: 'no_address' };
  if (!taken && vouched.includes(email)) return { refused: 'not_member', email };
  // An address that anybody can type gets the same answer whether it is a member's or not.
  return { refused: taken ? 'taken' : 'unverified', email, link: { ssoSubject, email } };
}

/** Lets a sign-on stand for the password that was just given. It opens no more: an admin may know that password. */
export async function linkToPassword(db: Database, account: Account, { ssoSubject, email }: PendingLink) {
  if (email !== account.email) return;
  await db.$transaction(async (tx) => {
    await lockAccount(tx, account.id);
    const { credentials = [] } = (await readLogin(tx, account.id, account.shown)) ?? {};
    await tx.credential.updateMany({ where: { id: { in: credentials } }, data: { ssoSubject } });
    await auditLink(tx, account, credentials);
  });
}
