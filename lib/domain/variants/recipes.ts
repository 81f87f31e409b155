import { objectIn } from '../contract/json';
import type { ChatMessage } from '../conversation/message';
import { languageOf } from '../detectors';
import { Problem } from '../problem';
import { compilePrompt } from '../prompt/compile';
import { type Edit, editSource } from '../prompt/edit';
import type { Prompt } from '../prompt/schema';
import { sampleEvenly } from '../sandbox/question';
import { APPROACHES, type Recipe, VARIANT_RULES, VARIANT_TONES } from './traits';

const REWRITTEN_SHARE = 0.2;
const LIQUID_TAG = /\{\{[^{}]*\}\}|\{%[^%]*%\}/g;

const keysOf = <Table extends object>(table: Table) => Object.keys(table) as (keyof Table)[];

function arrangementsOf({ examples }: Prompt): Partial<Record<NonNullable<Recipe['examples']>, Edit>> {
  if (!examples) return {};
  const { top, pick, order } = examples;
  return {
    ...(top < 100 && { more: { path: ['top'], value: Math.min(100, top * 2) } }),
    ...(top > 1 && { fewer: { path: ['top'], value: Math.floor(top / 2) } }),
    ...(top > 1 && pick !== 'varied' && { varied: { path: ['pick'], value: 'varied' } }),
    ...(top > 1 && order !== 'closest_last' && { reversed: { path: ['order'], value: 'closest_last' } }),
  };
}

/** Distinct recipes. Single changes come before combinations, which also settles ties in their favour. */
export function recipesFor(prompt: Prompt, count: number, canRewrite: boolean): Recipe[] {
  const rewrites = Array.from(
    { length: canRewrite ? Math.ceil(count * REWRITTEN_SHARE) : 0 },
    (_, at): Recipe => ({
      rewrite: at % APPROACHES.length,
      rule: at < APPROACHES.length ? undefined : 'goal',
    }),
  );
  const combined = [undefined, ...keysOf(arrangementsOf(prompt))].flatMap((examples) =>
    [undefined, ...keysOf(VARIANT_TONES)].flatMap((tone) =>
      [undefined, 'goal' as const, ...keysOf(VARIANT_RULES)].map((rule): Recipe => ({ tone, rule, examples })),
    ),
  );
  const chosen: Recipe[] = [];
  for (const size of [1, 2, 3]) {
    const ofSize = combined.filter((recipe) => Object.values(recipe).filter(Boolean).length === size);
    chosen.push(...sampleEvenly(ofSize, count - rewrites.length - chosen.length));
  }
  return [...chosen, ...rewrites];
}

/** The longest system message, which is the one worth rewriting. */
export function mainInstructionsOf(document: Record<string, unknown>) {
  return [...(document.messages as { role: string; content: string }[]).entries()]
    .flatMap(([at, { role, content }]) => (role === 'system' ? [{ at, text: content }] : []))
    .sort((one, other) => other.text.length - one.text.length)[0];
}

export const rewriteMessages = (instructions: string, goal: string, approach: number): ChatMessage[] => [
  {
    role: 'system',
    content: `You rewrite the instructions of a customer service assistant so that it better meets a goal. Both come as JSON.
${APPROACHES[approach]} Keep their language, every fact and every prohibition, and add no facts. Copy each {{ … }} and {% … %} tag exactly.
Answer with only this JSON: {"instructions": "the new text"}`,
  },
  { role: 'user', content: JSON.stringify({ goal, instructions }) },
];

const tagsIn = (text: string) => [...new Set(text.match(LIQUID_TAG))].sort().join();

/** A rewrite that changes nothing, loses a variable or invents one is no variant. */
export function readRewrite(answer: string, before: string): string | undefined {
  const after = (objectIn(answer) as { instructions?: unknown } | undefined)?.instructions;
  if (typeof after !== 'string' || !after.trim() || after.trim() === before.trim()) return;
  return tagsIn(after) === tagsIn(before) ? after : undefined;
}

/** A goal is a person's words, never a template. */
const literally = (text: string) => text.replace(/\{[{%]/g, (opening) => `{{ "${opening}" }}`);

/** A variant's file, with the author's comments and layout, or '' if it is not valid. */
export function variantOf(source: string, goal: string, { tone, rule, examples }: Recipe, rewritten?: string): string {
  const { prompt, document } = compilePrompt(source);
  const instructions = mainInstructionsOf(document);
  const locale = languageOf(instructions?.text ?? goal) === 'zh' ? 'zh' : 'en';
  const aim = { en: `Your aim in every reply: ${literally(goal)}`, zh: `每次回复都要做到：${literally(goal)}` };
  const sentences = [tone && VARIANT_TONES[tone].text, rule && (rule === 'goal' ? aim : VARIANT_RULES[rule].text)];
  const edits: Edit[] = sentences
    .filter((sentence) => !!sentence)
    .map((sentence, at) => ({
      path: ['constraints', (prompt.constraints?.length ?? 0) + at],
      value: { text: sentence[locale] },
    }));
  const arranged = examples && arrangementsOf(prompt)[examples];
  if (arranged && typeof document.examples === 'string')
    edits.push({ path: ['examples'], value: { corpus: document.examples } });
  if (arranged) edits.push({ ...arranged, path: ['examples', ...arranged.path] });
  if (rewritten && instructions) edits.push({ path: ['messages', instructions.at, 'content'], value: rewritten });
  const written = editSource(source, ...edits);
  try {
    compilePrompt(written);
    return written;
  } catch (error) {
    if (error instanceof Problem) return '';
    throw error;
  }
}
