import pg from 'pg';

/** Runs `work` on a connection of its own. A transaction that it leaves open is rolled back. */
export async function withSession<Result>(url: string, work: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 30_000 });
  // A lost connection fails the query that was using it. Without a listener it would also end the process.
  await client.on('error', () => {}).connect();
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}
