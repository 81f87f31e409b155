import type { Database, Transaction } from '@/lib/adapters/database/client';
import { observedId, UNGROUPED } from '@/lib/domain/observed/ids';
import type { Pattern } from '@/lib/domain/observed/pattern';
import { PatternIndex } from '@/lib/domain/observed/pattern-index';
import { DAY_MS } from '@/lib/domain/time';
import type { Platform } from '../platform/services';

/** What one project's groups may take, in every replica's memory. */
const MOST_GROUPS = 2000;
const MOST_TOKENS = 4_000_000;

/** After this a project's groups are read again, without those that another replica has forgotten. */
const KEPT_MS = 3_600_000;

/** A turn that has a pattern waits for its group, and has no `prompt` yet. */
export type Ungrouped = { project: string; prompt: string; pattern?: Pattern };

type Known = { index: PatternIndex; last: number; until: number; hasMadeRoom?: boolean };

const isFull = ({ index }: Known) => index.size >= MOST_GROUPS || index.tokens >= MOST_TOKENS;

/** The latest group stays, so that no number is given twice. */
const forgetIdle = (tx: Transaction, project: string, last: number) => tx.$executeRaw`
  DELETE FROM "ObservedPrompt" WHERE project = ${project} AND number < ${last} AND "adoptedAs" IS NULL
    AND "createdAt" < ${new Date(Date.now() - DAY_MS)} AND 'app~' || number NOT IN (
      SELECT prompt FROM "Rollup" WHERE project = ${project} AND bundle = '' AND minutes = 60
        AND start >= ${new Date(Date.now() - DAY_MS)})`;

async function catchUp(db: Database | Transaction, project: string, known: Known) {
  const where = { project, number: { gt: known.last } };
  for (const { number, tokens, spans } of await db.observedPrompt.findMany({ where, orderBy: { number: 'asc' } })) {
    known.index.add(number, { tokens, spans });
    known.last = number;
  }
}

/**
 * Gives each system prompt its group. A known one is found in memory. A new one is numbered in the database, under a
 * lock, so that replicas which meet it at the same moment agree.
 */
export function createGroups({ db, link }: Pick<Platform, 'db' | 'link'>) {
  const projects = new Map<string, Known>();
  // What comes back may have been restored from a backup.
  link.on('up', () => projects.clear());

  const fresh = (): Known => ({ index: new PatternIndex(), last: 0, until: Date.now() + KEPT_MS });
  function knownIn(project: string) {
    const known = projects.get(project);
    return known && Date.now() < known.until ? known : undefined;
  }

  function find(project: string, pattern: Pattern): string | undefined {
    const number = knownIn(project)?.index.find(pattern);
    return number === undefined ? undefined : observedId(number);
  }

  async function assignIn(project: string, turns: Ungrouped[]) {
    let known = knownIn(project) ?? fresh();
    // Until its new groups are committed, no other turn may find them.
    projects.delete(project);
    const ids = await db.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`observed prompts ${project}`}))`;
      await catchUp(tx, project, known);
      if (isFull(known) && !known.hasMadeRoom) {
        if (await forgetIdle(tx, project, known.last)) known = fresh();
        await catchUp(tx, project, known);
        known.hasMadeRoom = true;
      }
      const data: (Pattern & { project: string; number: number })[] = [];
      const ids = turns.map(({ pattern = { tokens: [], spans: [] } }) => {
        const number = known.index.find(pattern);
        if (number !== undefined) return observedId(number);
        if (isFull(known)) return UNGROUPED;
        known.index.add(++known.last, pattern);
        data.push({ ...pattern, project, number: known.last });
        return observedId(known.last);
      });
      if (data.length) await tx.observedPrompt.createMany({ data });
      return ids;
    });
    projects.set(project, known);
    for (const [at, turn] of turns.entries()) Object.assign(turn, { prompt: ids[at], pattern: undefined });
  }

  async function assignAll(turns: Ungrouped[]) {
    // Most of those that came while the last groups were being made need no database now.
    for (const turn of turns) {
      const prompt = turn.pattern && find(turn.project, turn.pattern);
      if (prompt) Object.assign(turn, { prompt, pattern: undefined });
    }
    const waiting = turns.filter(({ pattern }) => pattern);
    for (const project of new Set(waiting.map((turn) => turn.project)))
      await assignIn(
        project,
        waiting.filter((turn) => turn.project === project),
      );
  }

  let assigning: Promise<unknown> = Promise.resolve();
  return {
    find,
    /** Sets the `prompt` of each turn that waits for one. Needs the database. */
    assign(turns: Ungrouped[]) {
      const done = assigning.then(() => assignAll(turns));
      assigning = done.catch(() => {});
      return done;
    },
  };
}

export type Groups = ReturnType<typeof createGroups>;
