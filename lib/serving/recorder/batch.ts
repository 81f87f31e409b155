import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import { countTurn } from '@/lib/domain/metrics/tally';
import { keyOfNumber } from '@/lib/domain/ratio/ratio';
import { DAY_MS } from '@/lib/domain/time';
import { HOLD_CLOCK } from '../ratios/definitions';
import type { OwnMeasures } from '../ratios/measure';
import { ADD_TO_ROLLUPS, RollupAdditions } from './rollups';

// A column travels as one joined string, which costs both sides far less than an array that must be escaped.
const SEPARATOR = '\x1e';
const NULL = '\x1f';
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that cannot be stored
const UNSTORABLE = /[\0\x1e\x1f]/g;

export const storable = (text: string) => text.replace(UNSTORABLE, '\ufffd').toWellFormed();
const text = (value: string | undefined) => (value === undefined ? NULL : storable(value));
const number = (value: number | undefined) => (Number.isFinite(value) ? String(value) : NULL);
const whole = (value: number | undefined) =>
  value !== undefined && value >= 0 && value < 2 ** 31 ? String(Math.round(value)) : NULL;

function guardsThatActed({ trace }: FinishedTurn) {
  let guards = ' ';
  for (const { guard, outcome } of trace.verdicts) if (outcome !== 'pass') guards += `${guard} `;
  return storable(guards);
}

/** As JSON, joined by hand: an object with a new set of keys on every turn is slow to make. */
function measuresKept({ measures, own }: LabelledTurn) {
  const builtIn = JSON.stringify(measures);
  if (!own?.length) return builtIn;
  const parts = own.map(({ number, ratio }) => `"${keyOfNumber(number)}":${JSON.stringify(ratio)}`);
  return `${builtIn.slice(0, -1)},${parts.join()}}`;
}

/** `cutOffAt` is when its replica last heard from the database, if the turn did without it. */
export type LabelledTurn = FinishedTurn &
  OwnMeasures & { channel: string; scenario: string; model: string; cutOffAt?: number };

/** Spooled batches hold these by position, so a new one goes last. */
const COLUMNS: [name: string, type: string, cell: (turn: LabelledTurn) => string][] = [
  ['requestId', 'text', (turn) => turn.requestId],
  ['startedAt', 'timestamptz', (turn) => new Date(turn.startedAt).toISOString()],
  ['project', 'text', (turn) => turn.project],
  ['environment', 'text', (turn) => turn.environment],
  ['prompt', 'text', (turn) => turn.prompt],
  ['bundle', 'text', (turn) => turn.bundle],
  ['release', 'text', (turn) => turn.release],
  ['arm', 'text', (turn) => turn.arm],
  ['canary', 'text', (turn) => turn.canary ?? NULL],
  ['key', 'text', (turn) => turn.key ?? NULL],
  ['user', 'text', (turn) => text(turn.user)],
  ['conversation', 'text', (turn) => text(turn.conversation)],
  ['channel', 'text', (turn) => turn.channel],
  ['scenario', 'text', (turn) => turn.scenario],
  ['model', 'text', (turn) => turn.model],
  ['latencyMs', 'float8', (turn) => String(turn.latencyMs || 0)],
  ['firstTokenMs', 'float8', (turn) => number(turn.firstTokenMs)],
  ['inputTokens', 'int', (turn) => whole(turn.usage?.input)],
  ['outputTokens', 'int', (turn) => whole(turn.usage?.output)],
  ['cost', 'float8', (turn) => number(turn.cost)],
  ['error', 'text', (turn) => text(turn.error)],
  ['measures', 'json', measuresKept],
  ['guards', 'text', guardsThatActed],
  ['question', 'text', (turn) => storable(turn.trace.question)],
  ['reply', 'text', (turn) => storable(turn.trace.reply)],
  ['trace', 'text', (turn) => JSON.stringify(turn.trace)],
  ['traceId', 'text', (turn) => turn.traceId ?? NULL],
  ['tools', 'json', (turn) => (turn.tools ? JSON.stringify(turn.tools) : NULL)],
  ['measuredTo', 'int', (turn) => whole(turn.measuredTo)],
];

const names = COLUMNS.map(([name]) => `"${name}"`).join(', ');
/** Where a column is among the parameters, counted from 0. */
const placeOf = (column: string) => COLUMNS.findIndex(([name]) => name === column) + 1;
const cellsOf = (columns: string[]) =>
  `unnest(${columns.map((name) => `string_to_array($${placeOf(name) + 1}, '${SEPARATOR}', '${NULL}')`)})
    AS given(${columns.map((name) => `"${name}"`)})`;

/**
 * One statement, so that turns and their counts are stored together or not at all. Each column starts with a
 * separator, which tells one empty cell from none, and gives an empty first row to skip.
 */
export const STORE_BATCH = `
  WITH clock AS (SELECT coalesce((${HOLD_CLOCK}), 0) AS latest),
  stored AS (
    INSERT INTO "Turn" (${names})
    SELECT ${COLUMNS.map(([name, type]) => (name === 'measuredTo' ? 'latest' : `"${name}"::${type}`))}
    FROM ${cellsOf(COLUMNS.map(([name]) => name))}, clock WHERE "requestId" <> ''
  ), unmeasured AS (
    INSERT INTO "UnmeasuredTurn" SELECT "requestId", "startedAt"::timestamptz, project, coalesce("measuredTo"::int, 0)
    FROM ${cellsOf(['requestId', 'startedAt', 'project', 'measuredTo'])}, clock
    WHERE "requestId" <> '' AND coalesce("measuredTo"::int, 0) < latest ON CONFLICT DO NOTHING
  ), ${ADD_TO_ROLLUPS}`;

/** Turns on their way to the database, already as text so that their objects die young. */
export class Batch {
  turns = 0;
  characters = 0;
  /** For each turn, the moment up to which it knew of every erasure. */
  readonly knownAt: number[] = [];
  readonly days = new Set<number>();
  private readonly columns = COLUMNS.map(([, , cell]) => ({ cell, joined: '' }));
  private readonly additions = new RollupAdditions();

  add(turn: LabelledTurn) {
    for (const column of this.columns) {
      const cell = column.cell(turn);
      column.joined += SEPARATOR + cell;
      this.characters += cell.length;
    }
    this.turns++;
    this.knownAt.push(Math.min(turn.startedAt, turn.cutOffAt ?? Infinity));
    this.days.add(Math.floor(turn.startedAt / DAY_MS));
    countTurn(this.additions.tallyFor(turn, turn.startedAt), turn);
    if (turn.own) this.additions.countOwn(turn, turn.startedAt, turn.own);
  }

  /** The parameters of `STORE_BATCH`. */
  parameters = () => [this.additions.toParameter(), ...this.columns.map(({ joined }) => joined)];
}

/** A batch as it is stored or spooled. One from the spool of version 0.1 has no `knownAt`. */
export type SealedBatch = { turns: number; days: number[]; parameters: string[]; knownAt?: number[] };

export const sealBatch = ({ turns, days, parameters, knownAt }: Batch): SealedBatch => ({
  turns,
  days: [...days],
  parameters: parameters(),
  knownAt,
});

/** A batch that an earlier version spooled lacks the last columns. An empty parameter is stored as nulls. */
export const withAllColumns = (batch: SealedBatch): SealedBatch => ({
  ...batch,
  parameters: Array.from({ length: COLUMNS.length + 1 }, (_, at) => batch.parameters[at] ?? ''),
});

/** The traces of all its turns, as one text. */
export const tracesIn = ({ parameters }: SealedBatch) => parameters[placeOf('trace')] ?? '';

type Cells = Record<string, string | undefined>;

/** The batch with some cells of each turn replaced. Its counts stay. */
export function rewriteTurns(batch: SealedBatch, change: (turn: Cells, at: number) => Cells): SealedBatch {
  const [additions = '', ...joined] = batch.parameters;
  const columns = joined.map((column) => column.split(SEPARATOR).slice(1));
  const turns = Array.from({ length: batch.turns }, (_, at) => {
    const cells = COLUMNS.map(([name], column) => [name, columns[column]?.[at]]);
    const turn: Cells = Object.fromEntries(cells.filter(([, cell]) => cell !== NULL));
    return { ...turn, ...change(turn, at) };
  });
  const rejoined = COLUMNS.map(([name]) => turns.map((turn) => SEPARATOR + (turn[name] ?? NULL)).join(''));
  return { ...batch, parameters: [additions, ...rejoined] };
}
