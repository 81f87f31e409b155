import fs from 'node:fs';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { type QualityFinding, runQualityGate, usesOf } from '@/lib/domain/quality/gate';
import { shorten } from '@/lib/domain/wording';
import { untranslated } from '../failure';
import { type CorpusFile, readCorpus } from '../sync/corpus-file';
import { localize } from '../terminal';
import { type Diagnostic, diagnosticOf, diagnosticsOf } from './diagnostic';
import { placeRows, type RowPlace } from './row-lines';

export type CorpusSource = { id: string; file: string; kind: CorpusKind };

const EXCERPT = 60;

function describe(file: string, finding: QualityFinding, places: RowPlace[]): Diagnostic {
  const lines = finding.rows.map((id) => places[Number(id)]?.line ?? 1);
  const samples = finding.samples.map(({ number, input, output, note }) => ({
    ...(places[number - 1] ?? { line: 1 }),
    text: `${shorten(input, EXCERPT)} → ${shorten(output, EXCERPT)}${note ? ` (${localize(note)})` : ''}`,
  }));
  const message = localize(finding.message) + (finding.prompts.length ? ` [${finding.prompts.join(', ')}]` : '');
  const severity = finding.severity === 'block' ? 'error' : 'warning';
  const first = { line: lines[0], message: untranslated(message) };
  return { ...diagnosticOf(file, severity, finding.check, first), lines, samples };
}

/** The server's quality gate on one file, as these prompts use it. */
export async function checkCorpus(
  { id, file, kind }: CorpusSource,
  prompts: Prompt[],
  others: Map<string, CorpusSource>,
) {
  const bytes = fs.readFileSync(file);
  let corpus: CorpusFile;
  try {
    corpus = readCorpus(file, bytes, { kind });
  } catch (error) {
    return { rows: 0, diagnostics: diagnosticsOf(file, error) };
  }
  const read = new Map<string, CorpusFile['rows']>();
  const uses = await usesOf(id, prompts, async (name) => {
    const other = others.get(name);
    try {
      if (other && !read.has(name)) read.set(name, readCorpus(other.file, fs.readFileSync(other.file), other).rows);
    } catch {
      // Told when that file is checked.
    }
    return read.get(name);
  });
  // A finding names rows by id, so the id is the row's position.
  const rows = corpus.rows.map((row, at) => Object.assign(row, { _id: String(at) }));
  const { findings } = runQualityGate({ rows, kind: uses[0]?.kind ?? kind, uses, waivers: [] });
  const places = findings.length ? placeRows(bytes, corpus) : [];
  return { rows: rows.length, diagnostics: findings.map((finding) => describe(file, finding, places)) };
}
