import { mapText } from '@/lib/domain/conversation/message';
import { historyOf, type Row } from '@/lib/domain/corpus/row';
import { stripEmoji } from '@/lib/domain/detectors';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Match } from '@/lib/domain/retrieval/retriever';
import type { TurnCaches } from '../ports/caches';
import type { ShownRow } from '../weave/shown-rows';
import type { AssignedTurn, RenderIo } from './assign';
import type { CheckedInput } from './check-input';

type Kind = 'examples' | 'knowledge';
export type RetrievedRows = Readonly<Record<Kind, ShownRow[]>>;

/** Varied examples are picked from this many times as many. */
const VARIED_FROM = 4;

const show = (row: Row): ShownRow => ({ input: row.input, output: row.output, history: historyOf(row) });

function showEmojiFree(row: Row, { emojiFreeRows }: TurnCaches) {
  let shown = emojiFreeRows.get(row);
  if (!shown) {
    const [input, output] = [stripEmoji(row.input), stripEmoji(row.output)];
    const history = historyOf(row).map((message) => mapText(message, stripEmoji));
    shown = { input, output, history, changed: input !== row.input || output !== row.output };
    emojiFreeRows.set(row, shown);
  }
  return shown;
}

function arrange({ examples }: Prompt, matches: Match[]): Match[] {
  const isFirstOfItsReply = ({ row }: Match, at: number) =>
    matches.findIndex((other) => other.row.output === row.output) === at;
  const picked = examples?.pick === 'varied' ? matches.filter(isFirstOfItsReply).slice(0, examples.top) : matches;
  return examples?.order === 'closest_last' ? picked.toReversed() : picked;
}

/** The examples and the knowledge closest to the question, by default best first. */
export async function retrieve(
  { ports: { models, caches }, log }: RenderIo,
  { bundle, request }: AssignedTurn,
  { prompt, emojiFree }: CheckedInput,
  question: string,
): Promise<RetrievedRows> {
  function search(kind: Kind): Match[] | Promise<Match[]> {
    const wanted = prompt[kind];
    const retriever = wanted && bundle.retrievers.get(wanted.corpus);
    if (!retriever) return [];
    const model = wanted.embeddings;
    const top = kind === 'examples' && prompt.examples?.pick === 'varied' ? wanted.top * VARIED_FROM : wanted.top;
    if (!model) return retriever.search(question, top);
    const onWordsAlone = () =>
      log.addVerdict({ guard: 'retrieval', outcome: 'change', reason: 'words_alone', detail: wanted.corpus });
    if (!retriever.hybrid) {
      onWordsAlone();
      return retriever.search(question, top);
    }
    const embed = (texts: string[]) => models.embed({ project: request.project, key: request.key, model, texts });
    return retriever.hybrid(question, top, { model, embed }, onWordsAlone);
  }

  function present(kind: Kind, matches: Match[]): ShownRow[] {
    for (const { row, score } of matches) log.addRetrieved(prompt[kind]?.corpus ?? '', row._id, score);
    if (!emojiFree) return matches.map(({ row }) => show(row));
    const rows = matches.map(({ row }) => showEmojiFree(row, caches));
    if (rows.some(({ changed }) => changed))
      log.addVerdict({ guard: 'emoji', outcome: 'change', reason: `${kind}_made_plain` });
    return rows;
  }

  const [examples, knowledge] = [search('examples'), search('knowledge')];
  return {
    examples: present('examples', arrange(prompt, await examples)),
    knowledge: present('knowledge', await knowledge),
  };
}
