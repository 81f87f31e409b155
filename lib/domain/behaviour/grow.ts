import { beyond, EDGES, type Edge, isAtBreak, type Phrase } from './phrase';
import { FEWEST_REPLIES } from './repeats';
import type { Sides } from './sides';

/** Tokens that one turn adds, and starts that it visits. Replies that loop have a phrase at thousands of places. */
const MOST = { tokens: 100, visits: 600_000 } as const;

type Growth = { sides: Sides; told: Uint8Array; standsAlone(phrase: Phrase): boolean };

/** The phrase with one more token, in the three ways that keep most of the difference between the sides. */
function branchesOf({ sides, told }: Growth, { at, length }: Phrase, edge: Edge) {
  const groups = new Map<number, number[]>();
  for (const start of at) {
    const next = beyond(start, length, edge);
    const id = sides.table.ids[next];
    if (!id || told[next]) continue;
    if (!groups.has(id)) groups.set(id, []);
    groups.get(id)?.push(Math.min(start, next));
  }
  return [...groups.values()]
    .filter((starts) => starts.length >= FEWEST_REPLIES)
    .map((starts) => ({ at: Int32Array.from(starts), length: length + 1 }))
    .map((phrase) => ({ phrase, excess: sides.excessOf(phrase) }))
    .sort((a, b) => b.excess - a.excess)
    .slice(0, 3);
}

function growEdge(growth: Growth, seed: Phrase, edge: Edge): Phrase {
  const { sides, standsAlone } = growth;
  const atBreak = (phrase: Phrase) => isAtBreak(sides.table, sides.inMore(phrase), edge);
  let [best, current, whole] = [seed, seed, sides.excessOf(seed)];
  for (let step = 0; step < Math.min(MOST.tokens, MOST.visits / seed.at.length); step++) {
    const branches = branchesOf(growth, current, edge);
    const [first] = branches;
    if (!first) break;
    // Lines that start alike: follow the commonest now, and the others later.
    const explains = (some: typeof branches) => some.reduce((sum, { excess }) => sum + excess, 0) >= 0.9 * whole;
    if (explains(branches) && explains(branches.filter(({ phrase }) => standsAlone(phrase)))) whole = first.excess;
    const kept = first.excess / whole;
    if (kept < 0.6) break;
    current = first.phrase;
    // It gives up more replies to finish a clause than to start one.
    const needed = (atBreak(best) ? 0.85 : 0.72) - (atBreak(current) ? 0.08 : 0);
    if (kept >= needed || first.excess >= 0.95 * sides.excessOf(best)) best = current;
  }
  return best;
}

/**
 * The longest phrase around the seed that the same replies share. It stops at what is `told` already.
 * Each edge gets a second turn, since the other one's growth sheds the replies that had the seed by accident.
 */
export const grow = (growth: Growth, seed: Phrase): Phrase =>
  [...EDGES, ...EDGES].reduce((phrase, edge) => growEdge(growth, phrase, edge), seed);
