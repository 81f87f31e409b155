import { mapText, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import { maskPersonalData } from '@/lib/domain/detectors';
import { parseJson } from '@/lib/domain/json';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { CustomerInput } from '../turn/dialogue';
import type { Values } from '../turn/request';
import { entersHistory } from './provenance';
import type { InputGuardContext, InputGuardResult, Mask } from './types';

/** What every prompt on the route asks for. Nothing if none does. */
export function maskOf(prompts: readonly Prompt[]): Mask | undefined {
  if (!prompts.some(({ safety_constraints }) => safety_constraints?.mask)) return;
  const kinds = prompts.flatMap(({ safety_constraints }) => safety_constraints?.mask ?? []);
  return (text) => maskPersonalData(text, kinds);
}

/** A value's name says what a number is, as the words before it do in a sentence. */
function maskValue(value: unknown, mask: Mask, name = ''): unknown {
  if (typeof value === 'string' || typeof value === 'number') {
    const masked = mask(`${name.replace(/[^\p{L}_]/gu, '')}: ${value}`).replace(/^[^:]*: /, '');
    return masked === String(value) ? value : masked;
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => maskValue(item, mask, name));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, maskValue(inner, mask, key)]));
}

/** Values as a model or the trace may have them. Schemas and conditions read the real ones. */
export const maskedValues = (mask: Mask | undefined, values: Values): Values =>
  mask ? (maskValue(values, mask) as Values) : values;

/** JSON stays JSON: a number that was masked becomes a string. */
function maskResult(text: string, mask: Mask) {
  const masked = mask(text);
  if (masked === text || typeof parseJson(text) !== 'object') return masked;
  return masked.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|[\d.-]*\*[\d*.]*/g, (token, quoted) => quoted ?? `"${token}"`);
}

/** Messages as a model, the history or the trace may have them. Only the bot's words and instructions stay whole. */
export function maskedMessages<M extends SourcedMessage>(mask: Mask | undefined, messages: M[]): M[] {
  if (!mask) return messages;
  return messages.map((message) => {
    if (message.role === 'tool') return mapText(message, (text) => maskResult(text, mask));
    return message.role === 'user' || !entersHistory(message) ? mapText(message, mask) : message;
  });
}

/** Before any model sees the customer's words, and before they are stored. */
export function maskInput(
  input: CustomerInput,
  { prompt, mask }: Pick<InputGuardContext, 'prompt' | 'mask'>,
): InputGuardResult | undefined {
  if (!mask || !prompt.safety_constraints?.mask) return;
  const changes = {
    history: maskedMessages(mask, input.history),
    newMessages: maskedMessages(mask, input.newMessages),
    reference: maskedMessages(mask, input.reference),
    question: mask(input.question),
    maskedValues: input.maskedValues && maskedValues(mask, input.maskedValues),
  };
  const wordsOf = ({ newMessages }: Pick<CustomerInput, 'newMessages'>) => newMessages.map(textOf).join();
  const isSame = changes.question === input.question && wordsOf(changes) === wordsOf(input);
  return { changes, verdict: { guard: 'personal_data', outcome: isSame ? 'pass' : 'change' } };
}
