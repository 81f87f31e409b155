import { type Database, select, type Transaction } from '@/lib/adapters/database/client';
import type { Credential, User } from '@/lib/adapters/database/generated/client';
import type { SignedIn } from '@/lib/control/base/operation';
import { Problem } from '@/lib/domain/problem';
import { DAY_MS, HOUR_MS } from '@/lib/domain/time';
import { routine } from '@/lib/serving/platform/background';
import { hashToken } from '@/lib/serving/platform/keyring';
import { matchingPassword } from './credentials';

const WINDOW_MINUTES = 15;
/** The tight limit includes the address, so that a stranger cannot lock somebody out with ten tries. */
const MOST_FAILURES = { pair: 10, address: 100, email: 100 };

/** One subject a statement, so that parallel logins cannot deadlock. An expired count starts again. */
async function count(db: Database, subject: string, by: 1 | -1) {
  const [attempts] = await db.$queryRaw<[{ count: number; until: Date }]>`
    INSERT INTO "LoginAttempts" AS old VALUES (${subject}, ${by}, now() + make_interval(mins => ${WINDOW_MINUTES}))
    ON CONFLICT (subject) DO UPDATE SET count = excluded.count + CASE WHEN old.until < now() THEN 0 ELSE old.count END,
      until = CASE WHEN old.until < now() THEN excluded.until ELSE old.until END
    RETURNING count, until`;
  return attempts;
}

export const forgetOldLogins = routine({
  name: 'logins.forget',
  everyMs: HOUR_MS,
  async run({ db }) {
    const where = { until: { lt: new Date() } };
    await db.loginAttempts.deleteMany({ where });
    await db.endedLogin.deleteMany({ where });
  },
});

function tooManyAttempts({ until, most }: { until: Date; most: number }) {
  const seconds = Math.max(1, Math.ceil((until.getTime() - Date.now()) / 1000));
  const minutes = Math.ceil(seconds / 60);
  return new Problem(429, 'too_many_logins', {
    cause: {
      en: `Too many failed sign-ins: ${most} in ${WINDOW_MINUTES} minutes.`,
      zh: `登录失败次数过多：${WINDOW_MINUTES} 分钟内已达 ${most} 次。`,
    },
    fix: { en: `Try again in ${minutes} min.`, zh: `请 ${minutes} 分钟后再试。` },
    retryAfterSeconds: seconds,
  });
}

/** What a login keeps of a password that it was made with. It changes with the password. */
const proofOf = ({ passwordHash }: { passwordHash: string | null }) => hashToken(`login ${passwordHash}`);

/** What a login has shown: some passwords, or that the sign-on provider vouched for the address. */
export type LoginProof = { proofs: string[] } | { ssoEpoch: number };

export const passwordProofOf = (credentials: Credential[]): LoginProof => ({ proofs: credentials.map(proofOf) });

/** What a login's cookie is made from. */
export type Account = ReturnType<typeof accountOf>;
export const accountOf = ({ id, name, email }: User, shown: LoginProof) => ({ id, name, email, shown });

export const LOGIN_MS = 14 * DAY_MS;

/** Signs out every copy of the cookie. The extra day covers replicas whose clocks differ. */
export const endLogin = (db: Transaction, id: string) =>
  db.endedLogin.createMany({ data: { id, until: new Date(Date.now() + LOGIN_MS + DAY_MS) }, skipDuplicates: true });

const CREDENTIALS = `
  SELECT c.id, "passwordHash", "loginEpoch" FROM "Credential" c JOIN "User" u ON u.id = c."userId"
  WHERE u.id = $1 AND NOT EXISTS (SELECT FROM "EndedLogin" WHERE id = $2)`;

/** Nothing, once what the login has shown is out of date, or the login with this id has ended. */
export async function readLogin(
  db: Transaction,
  userId: string,
  shown: LoginProof,
  id?: string,
): Promise<SignedIn | undefined> {
  const stored = await select<Pick<Credential, 'id' | 'passwordHash'> & Pick<User, 'loginEpoch'>>(
    db,
    CREDENTIALS,
    userId,
    id ?? null,
  );
  const credentials = stored
    .filter((one) => ('proofs' in shown ? shown.proofs.includes(proofOf(one)) : shown.ssoEpoch === one.loginEpoch))
    .map(({ id }) => id);
  return credentials.length ? { userId, credentials } : undefined;
}

/** The person whose password this is, or null. */
export async function logIn(db: Database, given: { email: string; password: string; address: string }) {
  const email = given.email.trim().toLowerCase();
  const limits = [
    { subject: hashToken(`pair ${given.address} ${email}`), most: MOST_FAILURES.pair },
    { subject: hashToken(`address ${given.address}`), most: MOST_FAILURES.address },
    { subject: hashToken(`email ${email}`), most: MOST_FAILURES.email },
  ];
  const forgive = () => Promise.all(limits.map(({ subject }) => count(db, subject, -1)));

  // Counted before the password is checked, so that parallel guesses are counted too.
  const counted = await Promise.all(
    limits.map(async ({ subject, most }) => ({ most, ...(await count(db, subject, 1)) })),
  );
  const exceeded = counted.find((attempts) => attempts.count > attempts.most);
  if (exceeded) {
    await forgive();
    throw tooManyAttempts(exceeded);
  }
  const user = await db.user.findUnique({ where: { email }, include: { credentials: true } });
  const opened = await matchingPassword(given.password, user?.credentials ?? []);
  if (!user || !opened.length) return null;
  await forgive();
  return accountOf(user, passwordProofOf(opened));
}
