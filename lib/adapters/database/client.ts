import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { Prisma, PrismaClient } from './generated/client';

export { Prisma };
export type Transaction = Prisma.TransactionClient;
/** `pool` is for bulk and hot-path SQL, where Prisma's own work would dominate. Never name a statement. */
export type Database = PrismaClient & { pool: pg.Pool };

export function connect(url: string): Database {
  const pool = new pg.Pool({
    connectionString: url,
    max: 12,
    connectionTimeoutMillis: 30_000,
    // Without these, a connection that died silently would hold its caller for ever.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    options: '-c timezone=UTC -c jit=off',
  });
  // A lost connection fails the query that was using it. Without listeners it would also end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool, { disposeExternalPool: true }),
    // On the embedded database transactions take turns, so the default wait of 2 s is too short.
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  });
  return Object.assign(prisma, { pool });
}
