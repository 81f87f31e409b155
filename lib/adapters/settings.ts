import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { Email, Password } from '@/lib/domain/access/account';
import { parseRequest, worded } from '@/lib/domain/parse';

/** The panel is built ahead, with the paths of its pages and scripts fixed. */
const PublicUrl = z.url({ protocol: /^https?$/, abort: true }).refine(
  (url) => /^\/+$/.test(new URL(url).pathname),
  worded({
    en: 'Reins cannot be served under a path. Give it a host or a port of its own, such as https://reins.example.com.',
    zh: 'Reins 不能部署在子路径下。请为它分配独立的域名或端口，例如 https://reins.example.com。',
  }),
);

const optionalUrl = (protocol: RegExp) => z.url({ protocol }).optional();

export const ServerEnv = z
  .object({
    PORT: z.coerce.number().int().min(0).max(65_535).default(3000).describe('The port to listen on'),
    HOST: z.string().default('127.0.0.1').describe('The address to listen on'),
    REINS_URL: PublicUrl.optional().describe('The address that people open, behind a reverse proxy'),
    REINS_DATA: z.string().default('.reins').describe('The folder for the database, secret, snapshot and spool'),
    DATABASE_URL: optionalUrl(/^postgres(ql)?$/).describe('A PostgreSQL server, in place of the embedded one'),
    REINS_SECRET: z.string().optional().describe('Signs logins and encrypts stored keys. Generated if not set.'),
    REINS_ADMIN_EMAIL: Email.optional().describe('Creates the first admin without the set-up link'),
    REINS_ADMIN_PASSWORD: Password.optional().describe("That admin's password"),
    REINS_OIDC_ISSUER: optionalUrl(/^https?$/).describe('The issuer for single sign-on'),
    REINS_OIDC_CLIENT_ID: z.string().optional().describe("Reins' client id at that issuer"),
    REINS_OIDC_CLIENT_SECRET: z.string().optional().describe('Its secret, for a confidential client'),
    REINS_SPOOL_MB: z.coerce.number().positive().default(1024).describe('The most that the spool may hold'),
    REINS_LOG: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info').describe('The log level'),
  })
  .refine(
    (given) => !given.REINS_ADMIN_EMAIL === !given.REINS_ADMIN_PASSWORD,
    'Set REINS_ADMIN_EMAIL and REINS_ADMIN_PASSWORD together.',
  )
  .refine(
    (given) => !given.REINS_OIDC_ISSUER === !given.REINS_OIDC_CLIENT_ID,
    'Set REINS_OIDC_ISSUER and REINS_OIDC_CLIENT_ID together.',
  );

export type Settings = ReturnType<typeof readSettings>;

export function readSettings(environment: Record<string, string | undefined>) {
  const given = parseRequest(ServerEnv, Object.fromEntries(Object.entries(environment).filter(([, value]) => value)));
  const { REINS_ADMIN_EMAIL: email, REINS_ADMIN_PASSWORD: password } = given;
  const { REINS_OIDC_ISSUER: issuer, REINS_OIDC_CLIENT_ID: clientId, REINS_OIDC_CLIENT_SECRET: clientSecret } = given;
  return {
    port: given.PORT,
    host: given.HOST,
    publicUrl: given.REINS_URL && new URL(given.REINS_URL).origin,
    dataFolder: path.resolve(given.REINS_DATA),
    databaseUrl: given.DATABASE_URL,
    secret: given.REINS_SECRET,
    admin: email && password ? { email, password } : undefined,
    oidc: issuer && clientId ? { issuer, clientId, clientSecret } : undefined,
    spoolBytes: Math.round(given.REINS_SPOOL_MB * 2 ** 20),
    logLevel: given.REINS_LOG,
  };
}

/** The default folder often lies in a repository, and it holds the secret. */
export function makeDataFolder({ dataFolder }: Settings) {
  if (fs.mkdirSync(dataFolder, { recursive: true, mode: 0o700 }))
    fs.writeFileSync(path.join(dataFolder, '.gitignore'), '*\n');
}

export const snapshotFolder = ({ dataFolder }: Settings) => path.join(dataFolder, 'snapshot');
export const spoolFolder = ({ dataFolder }: Settings) => path.join(dataFolder, 'spool');
