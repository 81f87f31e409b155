import { Socket } from 'node:net';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { Instances } from '../instances';
import { DatabaseConnection } from './connection';
import { Prisma, PrismaClient } from './generated/client';

declare module './generated/internal/class' {
  interface PrismaClient {
    /** Of content that never changes, such as versions and pages. A transaction shares its client's. */
    caches: Instances;
  }
}

export { Prisma };
export type Transaction = Prisma.TransactionClient;
export type Database = PrismaClient & {
  /** For bulk and hot-path SQL, where Prisma's own work would dominate. Never name a statement. */
  pool: pg.Pool;
  /** Fails every query that is under way. Nothing else ends one whose server has gone silent. */
  destroyConnections(): void;
};

const isPooled = (db: Transaction): db is Database => '$disconnect' in db;

/** SQL, in a transaction or outside one. Outside, it spares a starting replica the loading of Prisma's engine. */
export const select = async <Row extends object>(db: Transaction, sql: string, ...values: unknown[]): Promise<Row[]> =>
  isPooled(db) ? (await db.pool.query(sql, values)).rows : db.$queryRawUnsafe(sql, ...values);

/** While `isReachable` says no, queries fail at once. */
export function connectDatabase(url: string, isReachable = () => true): Database {
  const sockets = new Set<Socket>();
  const cut = (socket: Socket) => socket.destroy(new Error('The database cannot be reached.'));
  const pool = new pg.Pool({
    Client: DatabaseConnection,
    connectionString: url,
    max: 12,
    connectionTimeoutMillis: 30_000,
    // Without these, a connection that died silently would hold its caller for ever.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    stream() {
      const socket = new Socket();
      sockets.add(socket.on('close', () => sockets.delete(socket)));
      if (!isReachable()) socket.connect = () => cut(socket);
      return socket;
    },
  });
  // Without a listener, losing an idle connection would end the process.
  pool.on('error', () => {});
  const prisma = new PrismaClient({
    adapter: new PrismaPg(pool, { disposeExternalPool: true }),
    // On the embedded database transactions take turns, so the default wait of 2 s is too short.
    transactionOptions: { maxWait: 30_000, timeout: 60_000 },
  });
  return Object.assign(prisma, { pool, caches: new Instances(), destroyConnections: () => sockets.forEach(cut) });
}
