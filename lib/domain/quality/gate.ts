import type { Edits } from '../corpus/edits';
import { CorpusKind, cellOf, type Row } from '../corpus/row';
import { fingerprint } from '../fingerprint';
import type { Prompt } from '../prompt/schema';
import { shorten, type Wording } from '../wording';
import { closing, opening } from './boilerplate-checks';
import { empty, personal } from './cell-checks';
import type { Check, CheckName, Observation, Severity, Subject } from './finding';
import { banned, contract, emoji, language, length } from './prompt-checks';
import { conflict, duplicate, leak, near_duplicate } from './repeat-checks';

const AGAINST_A_PROMPT = { emoji, banned, length, language, contract, leak };
const ON_ITS_OWN = { opening, closing, empty, personal, conflict, duplicate, near_duplicate };

/** A finding names at most this many rows, and quotes a few. Its fix and its waiver cover them all. */
const MOST_ROWS = 5000;
const MOST_SAMPLES = 20;
const SAMPLE_LENGTH = 300;

type Use = { kind: CorpusKind; prompt: Prompt; fragments?: Prompt[]; counterpart?: Row[] };
/** `rows` are row keys. */
type Waiver = { id: string; check: string; rows: string[] };
export type Inspection = { rows: Row[]; kind: CorpusKind; uses: Use[]; waivers: Waiver[] };

export type FindingSample = { _id: string; number: number; input: string; output: string; note?: Wording };
export type QualityFinding = {
  check: CheckName;
  /** The prompts that it holds for. None if it is about the corpus alone. */
  prompts: string[];
  severity: Severity;
  message: Wording;
  count: number;
  rows: string[];
  samples: FindingSample[];
  fix?: Wording;
};
type GateReport = {
  rows: number;
  findings: QualityFinding[];
  waived: { id: string; count: number; samples: FindingSample[] }[];
};

/** By content: a waiver survives a new import of the same row, and lapses when the row is changed. */
export const rowKey = (row: Row): string =>
  fingerprint('row', [row.input, row.output, cellOf(row, 'history')]).slice(0, 24);

type Seen = Observation & { check: CheckName; prompt?: string };

function* observe({ rows, kind, uses }: Inspection, only?: CheckName): Generator<Seen> {
  const computed: Subject['computed'] = [];
  const runs: { checks: Record<string, Check>; use?: Use; prompt?: string }[] = [
    ...uses.map((use) => ({ checks: AGAINST_A_PROMPT, use, prompt: use.prompt.id })),
    { checks: ON_ITS_OWN, use: uses.find((use) => use.kind === 'examples') },
  ];
  for (const { checks, use, prompt } of runs)
    for (const [check, run] of Object.entries(checks)) {
      const seen = !only || only === check ? run({ rows, kind, computed, ...use }) : undefined;
      if (seen && seen.rows.length > (seen.allowed ?? 0)) yield { ...seen, check: check as CheckName, prompt };
    }
}

/** Splits what was seen into the rows that still count and, by waiver, those that do not. */
function applyWaivers({ rows, waivers }: Inspection, seen: Seen) {
  const waiverOf = new Map(
    waivers.flatMap(({ id, check, rows }) => (check === seen.check ? rows.map((key) => [key, id] as const) : [])),
  );
  const open: number[] = [];
  const waived: [waiver: string, at: number][] = [];
  for (const at of seen.rows) {
    const waiver = waiverOf.size ? waiverOf.get(rowKey(rows[at] as Row)) : undefined;
    if (waiver) waived.push([waiver, at]);
    else open.push(at);
  }
  return { open, waived };
}

function sample(rows: Row[], positions: number[], note?: Observation['note']): FindingSample[] {
  const short = (text: string) => shorten(text, SAMPLE_LENGTH);
  return positions.slice(0, MOST_SAMPLES).map((at) => {
    const row = rows[at] as Row;
    return { _id: row._id, number: at + 1, input: short(row.input), output: short(row.output), note: note?.(row, at) };
  });
}

/** Sets what a corpus shows against what its prompts say. What blocks comes first. */
export function runQualityGate(inspection: Inspection): GateReport {
  const { rows } = inspection;
  const findings = new Map<string, QualityFinding>();
  const waivedRows = new Map<string, Set<number>>();
  for (const seen of observe(inspection)) {
    const { open, waived } = applyWaivers(inspection, seen);
    for (const [id, at] of waived) waivedRows.set(id, (waivedRows.get(id) ?? new Set<number>()).add(at));
    if (open.length <= (seen.allowed ?? 0)) continue;
    const message = seen.message(open.length);
    // Prompts that say the same share one finding.
    const key = `${seen.severity} ${message.en} ${open}`;
    const finding = findings.get(key) ?? {
      check: seen.check,
      prompts: [],
      severity: seen.severity,
      message,
      count: open.length,
      rows: open.slice(0, MOST_ROWS).map((at) => (rows[at] as Row)._id),
      samples: sample(rows, open, seen.note),
      fix: open.every((at) => seen.fix?.skips?.(rows[at] as Row)) ? undefined : seen.fix?.label,
    };
    if (seen.prompt) finding.prompts.push(seen.prompt);
    findings.set(key, finding);
  }
  return {
    rows: rows.length,
    findings: [...findings.values()].sort((a, b) => Number(b.severity === 'block') - Number(a.severity === 'block')),
    waived: [...waivedRows].map(([id, positions]) => ({
      id,
      count: positions.size,
      samples: sample(rows, [...positions]),
    })),
  };
}

/** Names one finding, and perhaps only some of its rows. */
export type FindingSelection = { check: CheckName; prompt?: string; rows?: string[] };

/** The chosen rows that are not waived, and the edits that would fix them. */
export function selectFinding(inspection: Inspection, choice: FindingSelection): { rows: Row[]; edits: Edits } {
  const edits: Edits = { add: [], update: [], remove: [] };
  const seen = [...observe(inspection, choice.check)].find(
    ({ prompt }) => !prompt || !choice.prompt || prompt === choice.prompt,
  );
  const wanted = choice.rows && new Set(choice.rows);
  const open = seen ? applyWaivers(inspection, seen).open : [];
  const rows = open.map((at) => inspection.rows[at] as Row).filter(({ _id }) => wanted?.has(_id) ?? true);
  for (const row of rows) {
    const fixed = (!seen?.fix?.skips?.(row) && seen?.fix?.apply(row)) || {};
    const changed = Object.entries(fixed).filter(([column, cell]) => cell !== row[column]);
    if (fixed === 'remove') edits.remove.push(row._id);
    else if (changed.length) edits.update.push({ _id: row._id, cells: Object.fromEntries(changed) });
  }
  return { rows, edits };
}

/** The parts that a corpus plays for these prompts. `rowsOf` reads the cases of examples, and the examples of cases. */
export async function usesOf(
  corpus: string,
  prompts: Prompt[],
  rowsOf: (corpus: string) => Promise<Row[] | undefined>,
) {
  const uses: Use[] = [];
  for (const prompt of prompts) {
    const named = { examples: prompt.examples?.corpus, knowledge: prompt.knowledge?.corpus, cases: prompt.cases };
    for (const kind of CorpusKind.options.filter((kind) => named[kind] === corpus)) {
      const other = { examples: named.cases, cases: named.examples, knowledge: undefined }[kind];
      uses.push({ kind, prompt, fragments: prompts, counterpart: other ? await rowsOf(other) : undefined });
    }
  }
  return uses;
}
