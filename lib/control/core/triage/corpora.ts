import { cachedTask } from '@/lib/control/base/cached-task';
import { checkContract, scoreContract } from '@/lib/domain/contract/check';
import type { Row } from '@/lib/domain/corpus/row';
import { hasEmoji } from '@/lib/domain/detectors';
import { lettersOf } from '@/lib/domain/detectors/similarity';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { isMet } from '@/lib/domain/ratio/ratio';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { compileRules } from '@/lib/domain/ratio-definitions/rules';
import type { Question, SymptomInCorpus } from '@/lib/domain/triage/evidence';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { readRows } from '@/lib/serving/corpora/rows';
import { task } from '@/lib/serving/platform/background';

/** `version` is the corpus's fingerprint, and `prompt` the prompt's. */
type RowQuery = {
  project: string;
  corpus: string;
  version: string;
  prompt: string;
  symptom: string;
  definition?: RatioDefinition;
};

const FEWEST_ALIKE = 3;

function mostAlike(outputs: string[]): number {
  const counts = new Map<string, number>();
  let most = 0;
  for (const output of outputs.map(lettersOf)) {
    counts.set(output, (counts.get(output) ?? 0) + 1);
    most = Math.max(most, counts.get(output) ?? 0);
  }
  return most < FEWEST_ALIKE ? 0 : most;
}

/** Each row is taken as a turn that asked its input and got its output. */
function countMeeting(rows: Row[], definition: RatioDefinition): number {
  const { measure } = compileRules([{ ...definition, prompts: undefined }]);
  const meets = ({ input, output }: Row) =>
    isMet(measure({ question: input, reply: output, actions: [], refused: [] }, '')[0]?.ratio);
  return rows.filter(meets).length;
}

export const countShowingRows = task({
  name: 'triage.rows',
  async run({ project, corpus, version, prompt, symptom, definition }: RowQuery, db): Promise<SymptomInCorpus> {
    const rows = await readRows(db, project, version);
    if (definition) return { corpus, rows: rows.length, showing: countMeeting(rows, definition) };
    const outputs = rows.map(({ output }) => output);
    const contract = (await loadPrompt(db, project, prompt)).output_contract;
    const breaksContract = (output: string) =>
      contract && !scoreContract(contract, checkContract(contract, output).results).passed;
    const showing =
      symptom === 'repeat'
        ? mostAlike(outputs)
        : outputs.filter(symptom === 'emoji' ? hasEmoji : breaksContract).length;
    return { corpus, rows: outputs.length, showing };
  },
});

/** The corpora of a prompt whose rows could show this symptom themselves. */
export function corporaThatMayShow(
  { examples, knowledge, output_contract }: Prompt,
  { symptom, source }: Question,
): string[] {
  if (symptom === 'emoji' || source === 'text') return [examples, knowledge].flatMap((used) => used?.corpus ?? []);
  return examples && (symptom === 'repeat' || (symptom === 'contractFailure' && output_contract))
    ? [examples.corpus]
    : [];
}

export const rowsShownBy = cachedTask(countShowingRows, 1000);
