import { mapText } from '@/lib/domain/conversation/message';
import { historyOf, type Row } from '@/lib/domain/corpus/row';
import { stripEmoji } from '@/lib/domain/detectors';
import { note, type Run } from '../run';
import type { ShownRow } from './shown-rows';

const show = (row: Row): ShownRow => ({ input: row.input, output: row.output, history: historyOf(row) });

const plainRows = new WeakMap<Row, ShownRow & { changed: boolean }>();

function showPlain(row: Row) {
  let plain = plainRows.get(row);
  if (!plain) {
    const [input, output] = [stripEmoji(row.input), stripEmoji(row.output)];
    const history = historyOf(row).map((message) => mapText(message, stripEmoji));
    plain = { input, output, history, changed: input !== row.input || output !== row.output };
    plainRows.set(row, plain);
  }
  return plain;
}

/** The rows closest to the customer's words, best first. */
export function retrieve(run: Run, kind: 'examples' | 'knowledge'): ShownRow[] {
  const wanted = run.prompt[kind];
  if (!wanted) return [];
  const { corpus, top } = wanted;
  const { question, retrieved } = run.turn.trace;
  const matches = run.bundle.retrievers.get(corpus)?.search(question, top) ?? [];
  for (const { row, score } of matches) retrieved.push({ corpus, row: row._id, score });
  if (!run.plain) return matches.map(({ row }) => show(row));
  const rows = matches.map(({ row }) => showPlain(row));
  if (rows.some(({ changed }) => changed)) note(run, 'emoji', 'change', `${kind}_made_plain`);
  return rows;
}
