// `npm run bench -- dashboards [--turns 200000]`: on the server in TEST_DATABASE_URL, or else on the embedded database.
import { parseArgs } from 'node:util';
import { buildServer } from '../scripts/build.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { timeDashboards } from './dashboards/calls.mjs';
import { fill } from './dashboards/fill.mjs';

export default async function dashboards(args) {
  const turns = Number(parseArgs({ args, options: { turns: { type: 'string', default: '200000' } } }).values.turns);
  const isServer = Boolean(process.env.TEST_DATABASE_URL);
  await buildServer();
  const reins = await startReins();
  try {
    const started = performance.now();
    await fill(reins, {
      turns,
      concurrency: isServer ? 2 : 1,
      onDay: (left) => process.stderr.write(`\rFilling: ${left} days left `),
    });
    const [{ rollups, size }] = await reins.sql(
      'SELECT count(*) AS rollups, pg_size_pretty(pg_database_size(current_database())) AS size FROM "Rollup"',
    );
    const seconds = Math.round((performance.now() - started) / 1000);
    const { items } = await ok(reins.admin.get('/ratios?minutes=50000'));
    const counted = items.reduce((sum, bundle) => sum + bundle.turns, 0);
    console.log(
      `\n${isServer ? 'Server' : 'Embedded'}: ${counted} turns and ${rollups} rollups, ${size}, filled in ${seconds} s`,
    );
    await timeDashboards(reins);
  } finally {
    await reins.stop();
  }
}
