import { CorpusKind, type Row } from '../corpus/row';
import type { Prompt } from '../prompt/schema';
import type { Use } from './gate';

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
