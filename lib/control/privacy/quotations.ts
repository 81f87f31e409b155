import type { Database, Transaction } from '@/lib/adapters/database/client';
import { readErased } from '@/lib/adapters/database/erasures';
import { withoutQuotes, withoutRows } from '@/lib/domain/conversation/erasure';
import { isShortened } from '@/lib/domain/conversation/shortened';
import type { Trace } from '@/lib/domain/conversation/turn';
import { ERASED, historyOf, type Row } from '@/lib/domain/corpus/row';
import { stripEmoji } from '@/lib/domain/detectors';
import { storable } from '../ratios/batch';

/** A shorter cell, such as 好的, turns up in replies that owe nothing to it. */
const SHORTEST_QUOTE = 8;
/** Turns in one statement: few enough that the embedded database soon gives others their turn. */
const BATCH = 1000;

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** The texts by which these rows can be recognised elsewhere, the longest first. */
function quotesOf(rows: Row[]): string[] {
  const cells = rows.flatMap((row) => [row.input, row.output, ...historyOf(row).map(({ content }) => content)]);
  return [...new Set([...cells, ...cells.map(stripEmoji)])]
    .filter((cell) => cell.length >= SHORTEST_QUOTE && cell !== ERASED)
    .sort((a, b) => b.length - a.length);
}

/** Reports keep their cases, and the examples that they were held against. Counts and signatures need neither. */
export async function eraseFromReports(tx: Transaction, project: string, rows: Row[], bundles: string[]) {
  const questions = new Set(rows.map(({ input }) => `"text":${JSON.stringify(input)}`));
  const shown = rows.map(({ input }) => `>${input}</`);
  for (const text of new Set([...questions, ...[...shown, ...quotesOf(rows)].map(inJson)])) {
    await tx.$executeRaw`DELETE FROM "SandboxCase" AS asked
      WHERE "runId" IN (SELECT id FROM "SandboxRun" WHERE project = ${project} AND (bundle = ANY(${bundles}) OR baseline = ANY(${bundles})))
        AND (strpos(question, ${text}) > 0 OR EXISTS (SELECT FROM "SandboxAnswer"
          WHERE "runId" = asked."runId" AND position = asked.position AND strpos(answer, ${text}) > 0))`;
  }
  for (const question of questions)
    await tx.$executeRaw`DELETE FROM "VariantSearch" WHERE project = ${project} AND strpos(cases, ${question}) > 0`;
}

/** A standard answer that other rows give too is the shop's, and no customer's. */
const NOT_IN_USE = `SELECT at FROM unnest($2::text[]) WITH ORDINALITY AS quote(text, at) WHERE NOT EXISTS (
  SELECT FROM "Corpus" head
  JOIN "CorpusRevision" revision ON (revision.project, corpus, number) = (head.project, head.id, head.revision)
  JOIN "CorpusPage" page ON page.project = head.project AND key = ANY(pages)
  WHERE head.project = $1 AND strpos(page.rows, text) > 0) ORDER BY at`;

const holds = (column: string, texts: string) =>
  `EXISTS (SELECT FROM unnest(${texts}::text[]) AS wanted WHERE strpos(${column}, wanted) > 0)`;

const NEXT_TURNS = `SELECT "requestId", "startedAt", "user", conversation, grade,
    CASE WHEN ${holds('trace', '$4')} THEN trace END AS trace
  FROM (SELECT * FROM "Turn" WHERE project = $1 AND "startedAt" >= $2 AND ("startedAt", "requestId") > ($2, $3)
    ORDER BY "startedAt", "requestId" LIMIT ${BATCH}) AS some_turns ORDER BY "startedAt", "requestId"`;
const REWRITE_TURN = `UPDATE "Turn" SET trace = $3, reply = $4, grade = $5 WHERE "requestId" = $1 AND "startedAt" = $2`;

type Found = Record<'user' | 'conversation' | 'grade' | 'trace', string | null> & {
  requestId: string;
  startedAt: Date;
};

/** Where else a reply is kept, as JSON, and how to find that of a turn `$2` of the user `$3` in the conversation `$4`. */
const THEIRS = `project = $1 AND "user" IS NOT DISTINCT FROM $3 AND name = $4`;
const REPLIES = [
  ['ConversationEvent', 'body', `"conversationId" IN (SELECT id FROM "Conversation" WHERE ${THEIRS})`],
  ['Conversation', 'summary', THEIRS],
  ['StoredReply', 'body', 'project = $1 AND strpos(body, $2) > 0'],
  ['HeldReply', 'content', 'project = $1 AND "requestId" = $2'],
] as const;

async function eraseFromReplies({ pool }: Database, project: string, turn: Found, quotes: string[]) {
  const values = [project, turn.requestId, turn.user, turn.conversation, quotes.map(inJson)];
  for (const [table, column, where] of REPLIES) {
    const { rows } = await pool.query(
      `SELECT ${column} AS json FROM "${table}", (SELECT $2::text, $3::text, $4::text) AS typed
       WHERE ${where} AND ${holds(column, '$5')}`,
      values,
    );
    for (const { json } of rows)
      await pool.query(
        `UPDATE "${table}" SET ${column} = $6 FROM (SELECT $2::text, $3::text, $4::text) AS typed WHERE ${where} AND ${column} = $5`,
        [...values.slice(0, 4), json, withoutQuotes(json, quotes)],
      );
  }
}

/** Takes the rows out of other customers' turns since then: what the model was shown, and what it repeated of that. */
export async function eraseFromTurns(db: Database, project: string, rows: Row[], since: Date) {
  const { pool } = db;
  const erased = await readErased(db, Date.now());
  const all = quotesOf(rows);
  const quotes = (await pool.query(NOT_IN_USE, [project, all.map(inJson)])).rows.map(({ at }) => all[at - 1] as string);
  const marks = [...new Set(rows.map(({ _id }) => `"row":${JSON.stringify(_id)}`)), ...quotes.map(inJson)];
  /** Customers who were told a quotation, which their later turns then have as history. */
  const told = new Set<string>();

  async function rewrite(turn: Found, json: string) {
    const trace: Trace = JSON.parse(json);
    const unshown = withoutRows(trace, (version) => erased.rowsOf(project, version));
    const customer = JSON.stringify([turn.user, turn.conversation]);
    // An app that calls the model itself does not say which rows it showed.
    const isReported = trace.verdicts.some(({ guard }) => guard === 'reported');
    if (unshown === trace && !isReported && !told.has(customer)) return;
    const [before, after] = [JSON.stringify(unshown), withoutQuotes(JSON.stringify(unshown), quotes)];
    // A shortened trace may lack the reply that its conversation holds.
    if (after !== before || isShortened(trace)) {
      told.add(customer);
      await eraseFromReplies(db, project, turn, quotes);
    }
    const grade = turn.grade && withoutQuotes(turn.grade, quotes);
    await pool.query(REWRITE_TURN, [turn.requestId, turn.startedAt, after, storable(JSON.parse(after).reply), grade]);
  }

  for (let last: Pick<Found, 'startedAt' | 'requestId'> | undefined = { startedAt: since, requestId: '' }; last; ) {
    const turns: Found[] = (await pool.query(NEXT_TURNS, [project, last.startedAt, last.requestId, marks])).rows;
    for (const turn of turns) if (turn.trace) await rewrite(turn, turn.trace);
    last = turns[BATCH - 1];
  }
}
