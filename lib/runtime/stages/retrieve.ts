import { mapText } from '@/lib/domain/conversation/message';
import { historyOf, type Row } from '@/lib/domain/corpus/row';
import { stripEmoji } from '@/lib/domain/detectors';
import type { Match } from '@/lib/domain/retrieval/retriever';
import { note, type Run } from '../run';
import type { ShownRow } from '../weave/shown-rows';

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

type Kind = 'examples' | 'knowledge';

/** Varied examples are picked from this many times as many. */
const VARIED_FROM = 4;

function search(run: Run, kind: Kind): Match[] | Promise<Match[]> {
  const { prompt, bundle, ports, turn } = run;
  const wanted = prompt[kind];
  const retriever = wanted && bundle.retrievers.get(wanted.corpus);
  if (!retriever) return [];
  const model = wanted.embeddings;
  const top = kind === 'examples' && prompt.examples?.pick === 'varied' ? wanted.top * VARIED_FROM : wanted.top;
  if (!model) return retriever.search(turn.trace.question, top);
  const onWordsAlone = () => note(run, 'retrieval', 'change', 'words_alone', wanted.corpus);
  if (!retriever.hybrid) {
    onWordsAlone();
    return retriever.search(turn.trace.question, top);
  }
  const embed = (texts: string[]) => ports.models.embed({ project: turn.project, key: turn.key, model, texts });
  return retriever.hybrid(turn.trace.question, top, { model, embed }, onWordsAlone);
}

function arrange({ prompt: { examples } }: Run, matches: Match[]): Match[] {
  const isFirstOfItsReply = ({ row }: Match, at: number) =>
    matches.findIndex((other) => other.row.output === row.output) === at;
  const picked = examples?.pick === 'varied' ? matches.filter(isFirstOfItsReply).slice(0, examples.top) : matches;
  return examples?.order === 'closest_last' ? picked.toReversed() : picked;
}

function present(run: Run, kind: Kind, matches: Match[]): ShownRow[] {
  const corpus = run.prompt[kind]?.corpus ?? '';
  for (const { row, score } of matches) run.turn.trace.retrieved.push({ corpus, row: row._id, score });
  if (!run.plain) return matches.map(({ row }) => show(row));
  const rows = matches.map(({ row }) => showPlain(row));
  if (rows.some(({ changed }) => changed)) note(run, 'emoji', 'change', `${kind}_made_plain`);
  return rows;
}

/** The examples and the knowledge closest to the customer's words, by default best first. */
export async function retrieve(run: Run): Promise<[ShownRow[], ShownRow[]]> {
  const [examples, knowledge] = [search(run, 'examples'), search(run, 'knowledge')];
  return [present(run, 'examples', arrange(run, await examples)), present(run, 'knowledge', await knowledge)];
}
