import type { Contract } from '../prompt/sections/output';
import type { ContractResult } from './check';

/** What the model is told when it is asked again. */
export const retryInstruction = (failures: ContractResult[]): string =>
  `Your last reply was not sent, because:
${failures.map(({ message }) => `- ${message.en}`).join('\n')}
Write the reply again, in the same language, with these put right. Do not mention this note.`;

type Failure = { question: string; reply: string; scope: object; lastGood?: string };

/** The last good answer, else the template, else the preset reply. Undefined if none applies: then block. */
export function fallbackReply(
  { fallback }: Contract,
  { question, reply, scope, lastGood }: Failure,
): string | undefined {
  if (fallback?.last_good && lastGood !== undefined) return lastGood;
  if (!fallback?.template) return fallback?.reply;
  const fields = Object.entries(fallback.extract).map(([name, { find }]) => [name, find(reply) ?? find(question)]);
  if (fields.some(([, value]) => value === undefined)) return fallback.reply;
  return fallback.template.render({ ...scope, fields: Object.fromEntries(fields) });
}
