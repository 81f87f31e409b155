import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

const COST = { N: 2 ** 15, r: 8, p: 1, maxmem: 64 << 20 };

const stretch = (password: string, salt: string) =>
  new Promise<Buffer>((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key))),
  );

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return `scrypt$${salt}$${(await stretch(password, salt)).toString('base64url')}`;
}

async function passwordMatches(password: string, stored?: string | null): Promise<boolean> {
  const [, salt = '', expected] = stored?.split('$') ?? [];
  const actual = await stretch(password, salt);
  return expected !== undefined && timingSafeEqual(actual, Buffer.from(expected, 'base64url'));
}

/** Those that have this password. Takes as long without any, so that timing does not tell who has an account. */
export async function matchingPassword<Stored extends { passwordHash: string | null }>(
  password: string,
  credentials: Stored[],
) {
  const hashes = credentials.length ? credentials.map(({ passwordHash }) => passwordHash) : [null];
  const matches = await Promise.all(hashes.map((stored) => passwordMatches(password, stored)));
  return credentials.filter((_, at) => matches[at]);
}

export const newToken = () => randomBytes(24).toString('base64url');
