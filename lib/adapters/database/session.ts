import type pg from 'pg';
import { Connection } from './connection';

/** Runs `work` on a connection of its own. A transaction that it leaves open is rolled back. */
export async function withSession<Result>(url: string, work: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = await new Connection({ connectionString: url, connectionTimeoutMillis: 30_000 }).connect();
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}
