import type { Database } from '@/lib/adapters/database/client';

export type Identity = { issuer: string; subject: string; email?: string; emailVerified?: unknown };

/**
 * The member whom the provider vouches for. Nobody is created here: an admin adds people first. The first sign-in
 * binds the account to the provider's subject, so that a recycled address cannot take it over.
 */
export async function memberFor(db: Database, { issuer, subject, email, emailVerified }: Identity) {
  const ssoSubject = `${issuer} ${subject}`;
  const bound = await db.user.findFirst({ where: { ssoSubject, members: { some: {} } } });
  if (bound || !email || String(emailVerified) !== 'true') return bound;
  const [user] = await db.user.updateManyAndReturn({
    where: {
      email: email.toLowerCase(),
      members: { some: {} },
      OR: [{ ssoSubject: null }, { NOT: { ssoSubject: { startsWith: `${issuer} ` } } }],
    },
    data: { ssoSubject },
  });
  return user ?? null;
}
