import type { Database } from '@/lib/adapters/database/client';
import { phraseFinder } from '@/lib/domain/behaviour';
import { eachToken } from '@/lib/domain/behaviour/tokens';
import { readPages } from '@/lib/serving/corpora/page-store';
import { readBundleTexts } from './bundle-texts';
import type { Side } from './compare';
import { excerptOf } from './excerpt';
import type { Carrier } from './schema';

const QUOTED = 3;
const QUOTED_CHARACTERS = 120;
/** As many as fit well in a link. */
const LINKED = 50;

type Entry = { text: string; row?: number; rowId?: string };

/** For each phrase, the entries that carry it. A plain search for its words spares most of them the exact one. */
function searchEntries(entries: Entry[], phrases: string[]) {
  const folded = entries.map(({ text }) => text.normalize('NFKC').toLowerCase());
  return phrases.map((phrase) => {
    const [words, find] = [[] as string[], phraseFinder(phrase)];
    eachToken(phrase, (word) => words.push(word));
    const found = entries.filter(
      ({ text }, at) => words.every((word) => folded[at]?.includes(word)) && find(text).length > 0,
    );
    return {
      count: found.length,
      rowIds: found.slice(0, LINKED).flatMap(({ rowId }) => rowId ?? []),
      first: found
        .slice(0, QUOTED)
        .map((one) => ({ ...one, ...excerptOf(one.text, find(one.text), QUOTED_CHARACTERS) })),
    };
  });
}

/** For each phrase, the prompts and corpora of a side's bundle that carry it. */
export async function findCarriers(db: Database, project: string, side: Side, bundle: string, phrases: string[]) {
  const carriers = new Map(phrases.map((phrase) => [phrase, [] as Carrier[]]));
  function search(kind: Carrier['kind'], id: string, entries: Entry[]) {
    for (const [at, found] of searchEntries(entries, phrases).entries())
      if (found.count) carriers.get(phrases[at] ?? '')?.push({ kind, id, side, ...found });
  }
  const { prompts, corpora } = await readBundleTexts(db, project, bundle);
  for (const [id, lines] of prompts) {
    const entries = lines.map((text) => ({ text }));
    search('prompt', id, entries);
  }
  for (const [id, { kind, pages }] of corpora) {
    // A model imitates an example's reply, but may repeat any part of a fact.
    const entries = (await readPages(db, project, pages)).map(({ _id, input, output }, at) => ({
      text: kind === 'examples' ? output : `${input} ${output}`.trim(),
      row: at + 1,
      rowId: _id,
    }));
    search(kind, id, entries);
  }
  return carriers;
}
