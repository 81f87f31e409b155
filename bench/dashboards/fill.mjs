import { ship } from '../../test/support/ship.mjs';
import { importSource } from '../support/source.mjs';
import { kindsOfTurn } from './kinds.mjs';

const DAY_MS = 86_400_000;
const DIMENSIONS = 'environment, prompt, bundle, arm, channel, scenario, model';
const literal = (value) =>
  value === null
    ? 'NULL'
    : `'${(typeof value === 'object' ? JSON.stringify(value) : String(value)).replaceAll("'", "''")}'`;
const pick = (values, type, index) => `(ARRAY[${values.map(literal).join(', ')}]::${type}[])[${index} + 1]`;
const iso = (time) => literal(new Date(time).toISOString());

/** Two real releases of each prompt: the older serves the first half of the period. */
async function releasePrompts(admin, count) {
  const releases = [];
  for (let at = 0; at < count; at++)
    for (const version of ['1.0', '1.1']) {
      const messages = [{ role: 'system', content: `你是店铺客服。第 ${version} 版。` }];
      const ratios = { emoji: { max: 0.05 } };
      releases.push(
        await ship(admin, { id: `prompt-${at + 1}`, version, model: { use: 'practice/nearest' }, messages, ratios }),
      );
    }
  return releases;
}

/** A turn is a number, a time, a kind and a place, which is one whole number for its release, arm, channel and scenario. */
function drawTurns({ first, last, from, everyMs, prompts, halfway }) {
  const chance = (salt) => `((hashint4extended(n, ${salt}) & 65535)::float8 / 65536)`;
  return `SELECT n, ms, kind, ((prompt * 2 + (ms >= ${halfway} OR canary)::int) * 2 + canary::int) * 6 + channel * 2 + (prompt % 4 = 1 AND n % 3 = 0)::int AS place
    FROM (SELECT *, prompt % 4 = 0 AND n % 10 = 0 AND ms < ${halfway} AS canary FROM (
      SELECT n, (${from} + n * ${everyMs}::float8)::int8 AS ms, floor(12 * ${chance(1)} ^ 2)::int AS kind,
        floor(${prompts} * ${chance(2)} ^ 2)::int AS prompt, floor(3 * ${chance(3)})::int AS channel
      FROM generate_series(${first}, ${last}) n OFFSET 0) drawn) armed`;
}

function placeColumns(releases) {
  const ofRelease = (read) => pick(releases.map(read), 'text', 'place / 12');
  return {
    release: ofRelease(({ id }) => id),
    dimensions: [
      "'staging'",
      ofRelease(({ prompt }) => prompt),
      ofRelease(({ bundle }) => bundle),
      pick(['live', 'canary'], 'text', 'place / 6 % 2'),
      pick(['wechat', 'web', 'app'], 'text', 'place / 2 % 3'),
      pick(['', 'after_sales'], 'text', 'place % 2'),
      pick(['main/chat', 'main/chat-mini', 'backup/chat'], 'text', 'place / 24 % 3'),
    ].join(', '),
  };
}

/** One day's SQL. Its table is indexed once it is full, which is several times faster than row by row. */
function fillDay(day, drawn, { kinds, releases, spans }) {
  const table = `"Turn_${new Date(day).toISOString().slice(0, 10)}"`;
  const { release, dimensions } = placeColumns(releases);
  const of = (read, type = 'text') => pick(kinds.map(read), type, 'kind');
  const [id, at] = [
    "lpad(to_hex(ms), 12, '0') || '-0000-7000-8000-' || lpad(to_hex(n), 8, '0')",
    'to_timestamp(ms / 1000::float8)',
  ];
  const tally = kinds[0].tally.map(
    (_, part) =>
      kinds.flatMap(({ kind, tally }) => (tally[part] ? `k${kind} * ${tally[part]}::float8` : [])).join(' + ') || '0',
  );
  const rollups = spans.map(
    (minutes) => `INSERT INTO "Rollup" (project, minutes, start, ${DIMENSIONS}, tally)
      SELECT 'default', ${minutes}, to_timestamp(step * ${minutes * 60}), ${dimensions}, ARRAY[${tally}]::float8[]
      FROM (SELECT minute / ${minutes} AS step, place, ${kinds.map(({ kind }) => `sum(k${kind})::float8 AS k${kind}`)} FROM counts GROUP BY 1, 2 ORDER BY 1) steps;`,
  );
  const rows = `SET LOCAL jit = off; SET LOCAL work_mem = '128MB'; SET LOCAL synchronous_commit = off;
    CREATE TEMP TABLE drawn ON COMMIT DROP AS ${drawn};
    CREATE TEMP TABLE counts ON COMMIT DROP AS SELECT ms / 60000 AS minute, place, ${kinds.map(({ kind }) => `(count(*) FILTER (WHERE kind = ${kind}))::int AS k${kind}`)} FROM drawn GROUP BY 1, 2;
    CREATE UNLOGGED TABLE ${table} (LIKE "Turn");
    INSERT INTO ${table} ("requestId", "startedAt", project, ${DIMENSIONS}, release, "user", conversation, "latencyMs", "inputTokens", "outputTokens", cost, measures, guards, question, reply, trace, sampled, drift, grade)
    SELECT ${id}, ${at}, 'default', ${dimensions}, ${release}, 'u' || n / 4 % 200000, 'c' || n / 4, ${of((turn) => turn.latencyMs, 'float8')},
      ${of(({ usage }) => usage.input, 'int')}, ${of(({ usage }) => usage.output, 'int')}, ${of(({ cost }) => cost, 'float8')}, ${of(({ measures }) => measures, 'json')}, ' ',
      ${of(({ trace }) => trace.question)}, ${of(({ trace }) => trace.reply)}, ${of(({ trace }) => trace)},
      ${of(({ drift }) => drift && true, 'bool')}, ${of(({ drift }) => drift, 'float8')}, ${of(({ grade }) => grade)} FROM drawn;
    ${kinds
      .filter(({ rating }) => rating)
      .map(
        ({
          kind,
          rating,
          comments,
        }) => `INSERT INTO "Feedback" (project, environment, prompt, "requestId", "startedAt", at, rating, comment, completed, escalated)
        SELECT 'default', 'staging', ${pick(
          releases.map(({ prompt }) => prompt),
          'text',
          'place / 12',
        )}, ${id}, ${at}, ${at}, ${rating},
          ${pick(comments, 'text', `n % ${comments.length}`)}, ${rating > 2}, ${rating <= 2} FROM drawn WHERE kind = ${kind};`,
      )
      .join('\n')}
    ${rollups.join('\n')}`;
  return [
    rows,
    `SET LOCAL maintenance_work_mem = '256MB'; ALTER TABLE "Turn" ATTACH PARTITION ${table} FOR VALUES FROM (${iso(day)}) TO (${iso(day + DAY_MS)})`,
  ];
}

/** Fills a new install with made-up turns, their feedback and their rollups, ending now. */
export async function fill(reins, { turns, days = 30, prompts = 20, concurrency = 1, onDay = () => {} }) {
  const [kinds, { SPANS }] = await Promise.all([kindsOfTurn(), importSource('lib/domain/ratio/rollups.ts')]);
  const releases = await releasePrompts(reins.admin, prompts);
  const to = Date.now();
  const from = to - days * DAY_MS;
  const [everyMs, halfway] = [(to - from) / turns, (from + to) / 2];
  for (const [at, { id }] of releases.entries()) {
    const [start, end] = at % 2 ? [halfway, null] : [from, new Date(halfway)];
    await reins.sql('UPDATE "Release" SET "startedAt" = $2, "liveAt" = $2, "endedAt" = $3 WHERE id = $1', [
      id,
      new Date(start),
      end,
    ]);
  }
  // Half a millisecond is left for the rounding of a turn's time.
  const firstAt = (time) => Math.min(turns, Math.max(0, Math.ceil((time - 0.4999 - from) / everyMs)));
  const waiting = Array.from({ length: days + 1 }, (_, at) => (Math.floor(from / DAY_MS) + at) * DAY_MS);
  async function work() {
    while (waiting.length) {
      const day = waiting.shift();
      const drawn = drawTurns({
        first: firstAt(day),
        last: firstAt(day + DAY_MS) - 1,
        from,
        everyMs,
        prompts,
        halfway,
      });
      for (const statements of fillDay(day, drawn, { kinds, releases, spans: SPANS })) await reins.sql(statements);
      onDay(waiting.length);
    }
  }
  await Promise.all(Array.from({ length: concurrency }, work));
  await reins.sql('SET LOCAL default_statistics_target = 10; ANALYZE');
}
