import type { PromptDocument } from '@/lib/domain/prompt/compile';
import { fill, type Part } from '@/lib/domain/prompt/languages/flat';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Message, RenderRequest, Values } from '../types';
import { settingsOf } from './pipeline';

/** A prompt that is only its messages: every other step of the pipeline would find nothing to do. */
export type Bare = ReturnType<typeof settingsOf> & {
  own: { role: Message['role']; parts: Part[] }[];
  schema: Prompt['input_schema'];
};

/** The keys that add nothing to the messages. Any other, a new one too, takes the whole pipeline. */
const BARE_KEYS = new Set<string>([
  'id',
  'name',
  'description',
  'version',
  'tags',
  'messages',
  'model',
  'input_schema',
  'output_contract',
  'actions',
  'cases',
  'fallback_reply',
  'on_repeat',
] satisfies (keyof Prompt)[]);

const isGiven = (part: Part) => typeof part === 'string' || part.root === 'input' || part.root === 'facts';

export function bareOf({ messages, model, input_schema }: Prompt, document: PromptDocument): Bare | undefined {
  if (model.table || !Object.keys(document).every((key) => BARE_KEYS.has(key))) return;
  const own: Bare['own'] = [];
  for (const { role, content } of messages) {
    const parts = content.flat();
    if (!parts?.every(isGiven)) return;
    own.push({ role, parts });
  }
  return { ...settingsOf(model), own, schema: input_schema };
}

const isValues = (values: unknown) => values === undefined || (values as object | null)?.constructor === Object;

/** JSON would carry each of its values unchanged. */
function holdsScalars(values: Values = {}): boolean {
  for (const name in values) {
    const value = values[name];
    if (typeof value !== 'string' && typeof value !== 'boolean' && !Number.isFinite(value)) return false;
  }
  return true;
}

function isSpoken(message: Message): boolean {
  for (const key in message) if (key !== 'role' && key !== 'content') return false;
  return typeof message?.content === 'string' && (message.role === 'user' || message.role === 'assistant');
}

/** Undefined for a request that needs more, or is at fault: the pipeline then deals with it. */
export function renderBare({ own, schema }: Bare, request: RenderRequest): Message[] | undefined {
  const { messages: said, facts } = request;
  let input = request.input as Values | undefined;
  if (request.conversation || request.history || !isValues(input) || !isValues(facts)) return;
  if (schema) {
    if (!holdsScalars(input)) return;
    input = { ...schema.defaults, ...input };
    if (schema.check(input).length) return;
  }
  const scope = { input, facts };
  const messages: Message[] = [];
  for (const { role, parts } of own) {
    const content = fill(parts, scope);
    if (content === undefined) return;
    messages.push({ role, content });
  }
  if (said === undefined) return messages;
  if (!Array.isArray(said)) return;
  for (const message of said) {
    if (!isSpoken(message)) return;
    messages.push({ role: message.role, content: message.content });
  }
  return messages;
}
