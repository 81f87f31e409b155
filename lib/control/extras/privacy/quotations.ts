import type { Database, Transaction } from '@/lib/adapters/database/client';
import { readErased } from '@/lib/adapters/database/erasures';
import { type Quote, quotedFormsOf, withoutQuotes, withoutRows } from '@/lib/domain/conversation/erasure';
import { isShortened } from '@/lib/domain/conversation/shortened-trace';
import type { Trace } from '@/lib/domain/conversation/turn';
import { ERASED, historyOf, type Row } from '@/lib/domain/corpus/row';
import { storable } from '@/lib/serving/recorder/batch';

/** A shorter cell, such as 好的, turns up in replies that owe nothing to it. */
const SHORTEST_QUOTE = 8;
/** Turns in one statement: few enough that the embedded database soon gives others their turn. */
const BATCH = 1000;

const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** The texts by which these rows can be recognised elsewhere, the longest first. */
const quotesOf = (rows: Row[]) =>
  [...new Set(rows.flatMap((row) => [row.input, row.output, ...historyOf(row).map(({ content }) => content)]))]
    .filter((cell) => cell !== ERASED)
    .flatMap((cell) => quotedFormsOf(cell).map((quote) => ({ cell, quote, text: quote.join('') })))
    .filter(({ text }) => text.length >= SHORTEST_QUOTE)
    .sort((a, b) => b.text.length - a.text.length);

/** What a quick search of stored JSON looks for: the quotation's longest piece. */
const markOf = (quote: Quote) => inJson(quote.reduce((most, piece) => (piece.length > most.length ? piece : most)));

const patternOf = (pieces: string[]) => `%${pieces.map((piece) => piece.replace(/[\\%_]/g, '\\$&')).join('%')}%`;

/**
 * Sandbox reports, comparisons and variant searches keep their cases and what was answered, whether or not the bundle
 * that held these versions was ever released. Counts and signatures need neither.
 */
export async function eraseFromReports(tx: Transaction, project: string, rows: Row[], versions: string[]) {
  const pinning = await tx.$queryRaw<{ fingerprint: string }[]>`SELECT fingerprint FROM "Version"
    WHERE project = ${project} AND kind = 'bundle'
      AND EXISTS (SELECT FROM jsonb_each_text(content->'corpora') WHERE value = ANY(${versions}))`;
  const bundles = pinning.map(({ fingerprint }) => fingerprint);
  const questions = rows.map(({ input }) => patternOf([`"text":${JSON.stringify(input)}`]));
  const quotes = [...rows.map(({ input }) => [`>${input}</`]), ...quotesOf(rows).map(({ quote }) => quote)];
  const patterns = [...questions, ...quotes.map((quote) => patternOf(quote.map(inJson)))];
  await tx.$executeRaw`DELETE FROM "SandboxCase" AS asked
    WHERE "runId" IN (SELECT id FROM "SandboxRun" WHERE project = ${project} AND (bundle = ANY(${bundles}) OR baseline = ANY(${bundles})))
      AND (question LIKE ANY(${patterns}::text[]) OR EXISTS (SELECT FROM "SandboxAnswer"
        WHERE "runId" = asked."runId" AND position = asked.position AND answer LIKE ANY(${patterns}::text[])))`;
  await tx.$executeRaw`DELETE FROM "VariantSearch" AS search WHERE project = ${project}
    AND (cases LIKE ANY(${questions}::text[]) OR bundle = ANY(${bundles}) AND (result LIKE ANY(${patterns}::text[])
      OR EXISTS (SELECT FROM "VariantTrial" WHERE "searchId" = search.id AND marks LIKE ANY(${patterns}::text[]))))`;
}

/** A standard answer that other rows give too is the shop's, and no customer's. */
const IN_USE = `SELECT text FROM unnest($2::text[]) AS text WHERE EXISTS (
  SELECT FROM "Corpus" head
  JOIN "CorpusRevision" revision ON (revision.project, corpus, number) = (head.project, head.id, head.revision)
  JOIN "CorpusPage" page ON page.project = head.project AND key = ANY(pages)
  WHERE head.project = $1 AND strpos(page.rows, text) > 0)`;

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
const ITS_RESPONSE = `"responseId" = 'resp_' || replace($2, '-', '')`;
const REPLIES = [
  ['ConversationEvent', 'body', ITS_RESPONSE],
  ['ConversationEvent', 'output', ITS_RESPONSE],
  ['Conversation', 'summary', `id IN (SELECT "conversationId" FROM "ConversationEvent" WHERE ${ITS_RESPONSE})`],
  ['ConversationEvent', 'body', `"conversationId" IN (SELECT id FROM "Conversation" WHERE ${THEIRS})`],
  ['Conversation', 'summary', THEIRS],
  ['StoredReply', 'body', 'project = $1 AND strpos(body, $2) > 0'],
  ['HeldReply', 'content', 'project = $1 AND "requestId" = $2'],
] as const;

async function eraseFromReplies({ pool }: Database, project: string, turn: Found, quotes: Quote[]) {
  const values = [project, turn.requestId, turn.user, turn.conversation, quotes.map(markOf)];
  for (const [table, column, where] of REPLIES) {
    const { rows } = await pool.query(
      `SELECT ${column} AS json FROM "${table}", (SELECT $1::text, $2::text, $3::text, $4::text) AS typed
       WHERE ${where} AND ${holds(column, '$5')}`,
      values,
    );
    for (const { json } of rows)
      await pool.query(
        `UPDATE "${table}" SET ${column} = $6 FROM (SELECT $1::text, $2::text, $3::text, $4::text) AS typed WHERE ${where} AND ${column} = $5`,
        [...values.slice(0, 4), json, withoutQuotes(json, quotes)],
      );
  }
}

/** Takes the rows out of other customers' turns since then: what the model was shown, and what it repeated of that. */
export async function eraseFromTurns(db: Database, project: string, rows: Row[], since: Date) {
  const { pool } = db;
  const erased = await readErased(db, Date.now());
  const all = quotesOf(rows);
  const texts = [...new Set(all.flatMap(({ cell, text }) => [cell, text].map(inJson)))];
  const inUse = new Set((await pool.query(IN_USE, [project, texts])).rows.map(({ text }) => text));
  const quotes = all
    .filter(({ cell, text }) => !inUse.has(inJson(cell)) && !inUse.has(inJson(text)))
    .map(({ quote }) => quote);
  const marks = [...new Set(rows.map(({ _id }) => `"row":${JSON.stringify(_id)}`)), ...quotes.map(markOf)];
  /** Customers who were told a quotation, which their later turns then have as history. */
  const exposed = new Set<string>();

  async function rewrite(turn: Found, json: string) {
    const trace: Trace = JSON.parse(json);
    const unshown = withoutRows(trace, (version) => erased.rowsOf(project, version));
    const customer = JSON.stringify([turn.user, turn.conversation]);
    // An app that calls the model itself does not say which rows it showed.
    const isReported = trace.verdicts.some(({ guard }) => guard === 'reported');
    if (unshown === trace && !isReported && !exposed.has(customer)) return;
    const [before, after] = [JSON.stringify(unshown), withoutQuotes(JSON.stringify(unshown), quotes)];
    // A shortened trace may lack the reply that its conversation holds.
    if (after !== before || isShortened(trace)) {
      exposed.add(customer);
      await eraseFromReplies(db, project, turn, quotes);
    }
    const grade = turn.grade && withoutQuotes(turn.grade, quotes);
    await pool.query(REWRITE_TURN, [turn.requestId, turn.startedAt, after, storable(JSON.parse(after).reply), grade]);
    await db.judgement.updateMany({
      where: { project, startedAt: turn.startedAt, requestId: turn.requestId },
      data: { reason: null },
    });
  }

  for (let last: Pick<Found, 'startedAt' | 'requestId'> | undefined = { startedAt: since, requestId: '' }; last; ) {
    const turns: Found[] = (await pool.query(NEXT_TURNS, [project, last.startedAt, last.requestId, marks])).rows;
    for (const turn of turns) if (turn.trace) await rewrite(turn, turn.trace);
    last = turns[BATCH - 1];
  }
}
