import { type Database, Prisma } from '@/lib/adapters/database/client';
import { AT } from '@/lib/domain/metrics/tally';
import { ceilTo, placeOfOwn } from '@/lib/domain/ratio/rollups';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { LAST_MOMENT } from '@/lib/domain/time';
import { ofPrompts } from './of-prompts';

/** The emoji detector reads every reply, so its total is their number. */
const BASES = { replies: AT.emoji + 1, turns: AT.turns };

const NONE = Prisma.raw('0');

/**
 * SQL for the count, the total and the count before guards of each definition. A rule stores only its matches, in the
 * own rollups, and its total is in the common ones. Adding the two lists gives the ratio. Both leave out the turns
 * that it has not counted, which lie before its entry in `edges`.
 */
export async function readOwnSums(db: Database, definitions: RatioDefinition[]) {
  const numbers = definitions.map(({ number }) => number);
  const rows = numbers.length ? await db.ratioDefinition.findMany({ where: { number: { in: numbers } } }) : [];
  const sums = definitions.map(({ number, prompts }) => {
    const { outOf = 'measured', firstTurnAt, countedFrom } = rows.find((row) => row.number === number) ?? {};
    const since = Math.min(ceilTo(+(countedFrom ?? firstTurnAt ?? 0), 1), LAST_MOMENT);
    const sum = (at: number, filter: Prisma.Sql) =>
      Prisma.sql`coalesce(sum(tally[${Prisma.raw(`${at + 1}`)}]) FILTER (WHERE ${filter} AND start >= ${new Date(since)}), 0)`;
    const { page, at } = placeOfOwn(number);
    const stored = (offset: number) => sum(at + offset, Prisma.raw(`page = ${page}`));
    const base = outOf !== 'measured' && sum(BASES[outOf], ofPrompts(prompts));
    return { since, own: [stored(0), base ? NONE : stored(1), stored(2)], common: [NONE, base || NONE, NONE] };
  });
  return {
    edges: sums.map(({ since }) => since),
    own: sums.flatMap(({ own }) => own),
    common: sums.flatMap(({ common }) => common),
    pages: [...new Set(numbers.map((number) => placeOfOwn(number).page))],
  };
}
