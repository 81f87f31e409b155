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

const Variables = z
  .object({
    PORT: z.coerce.number().int().min(0).max(65_535).default(3000),
    HOST: z.string().default('127.0.0.1'),
    REINS_URL: PublicUrl.optional(),
    REINS_DATA: z.string().default('.reins'),
    DATABASE_URL: z.url({ protocol: /^postgres(ql)?$/ }).optional(),
    REINS_SECRET: z.string().optional(),
    REINS_ADMIN_EMAIL: Email.optional(),
    REINS_ADMIN_PASSWORD: Password.optional(),
    REINS_OIDC_ISSUER: z.url({ protocol: /^https?$/ }).optional(),
    REINS_OIDC_CLIENT_ID: z.string().optional(),
    REINS_OIDC_CLIENT_SECRET: z.string().optional(),
    REINS_SPOOL_MB: z.coerce.number().positive().default(1024),
    REINS_LOG: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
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
  const given = parseRequest(Variables, Object.fromEntries(Object.entries(environment).filter(([, value]) => value)));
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

export const snapshotsIn = ({ dataFolder }: Settings) => path.join(dataFolder, 'snapshot');
export const spoolsIn = ({ dataFolder }: Settings) => path.join(dataFolder, 'spool');
