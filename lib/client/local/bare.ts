import { stripEmoji } from '@/lib/domain/detectors';
import type { PromptDocument } from '@/lib/domain/prompt/compile';
import { fill, type Part } from '@/lib/domain/prompt/languages/flat';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { DEFAULT_MEMORY } from '@/lib/domain/prompt/sections/memory';
import { latestWithin } from '@/lib/runtime/memory/window';
import { standingInstructions } from '@/lib/runtime/stages/weave';
import { isBlank, layOut } from '@/lib/runtime/weave/layout';
import type { Message, RenderRequest, Values } from '../types';
import { settingsOf } from './render';

type Own = { role: Message['role']; parts: Part[]; isStripped: boolean; mayBeBlank: boolean };

const ownOf = (role: Own['role'], parts: Part[], isStripped = false): Own => ({
  role,
  parts,
  isStripped,
  mayBeBlank: isStripped || parts.every((part) => typeof part !== 'string' || isBlank(part)),
});

/** A prompt that is only its messages and an emoji share: every other step of the pipeline would find nothing to do. */
export type Bare = ReturnType<typeof settingsOf> & {
  own: Own[];
  /** The same where the conversation is plain, with what is only text stripped once. */
  plain: Own[];
  schema: Prompt['input_schema'];
};

/** The keys that add nothing to a turn's messages but standing instructions. Any other, a new one too, takes the whole pipeline. */
const BARE_KEYS = new Set<string>([
  'id',
  'name',
  'description',
  'version',
  'tags',
  'messages',
  'model',
  'input_schema',
  'style',
  'output_contract',
  'actions',
  'cases',
  'fallback_reply',
  'on_repeat',
] satisfies (keyof Prompt)[]);

const isGiven = (part: Part) => typeof part === 'string' || part.root === 'input' || part.root === 'facts';

const plainOf = (own: Own[]): Own[] =>
  own.map(({ role, parts }): Own => {
    if (role === 'user') return ownOf(role, parts);
    const isStatic = parts.every((part) => typeof part === 'string');
    return isStatic ? ownOf(role, [stripEmoji(parts.join(''))]) : ownOf(role, parts, true);
  });

function firstSpoken(messages: Pick<Message, 'role'>[]): number {
  const spoken = messages.findIndex(({ role }) => role !== 'system');
  return spoken < 0 ? messages.length : spoken;
}

const withStanding = (own: Own[], instructions: string[]): Own[] =>
  own.toSpliced(firstSpoken(own), 0, ...instructions.map((text) => ownOf('system', [text])));

export function bareOf(prompt: Prompt, document: PromptDocument): Bare | undefined {
  const { messages, model, input_schema } = prompt;
  if (model.table || !Object.keys(document).every((key) => BARE_KEYS.has(key))) return;
  const own: Own[] = [];
  for (const { role, content } of messages) {
    const parts = content.flat();
    if (!parts?.every(isGiven)) return;
    own.push(ownOf(role, parts));
  }
  return {
    ...settingsOf(model),
    own: withStanding(own, standingInstructions(prompt, false)),
    plain: withStanding(plainOf(own), standingInstructions(prompt, true)),
    schema: input_schema,
  };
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

const areSpoken = (messages: unknown): messages is Message[] => Array.isArray(messages) && messages.every(isSpoken);

/** What follows the prompt's own messages. In a conversation, only where all that was sent is the customer's news. */
function saidIn({ messages = [], conversation, history }: RenderRequest): Message[] | undefined {
  if (!areSpoken(messages)) return;
  if (!conversation && !history) return messages;
  if (!conversation || !areSpoken(history) || messages.some(({ role }) => role !== 'user')) return;
  return (latestWithin(history, DEFAULT_MEMORY.tokens) as Message[]).concat(messages);
}

/** Undefined for a request that needs more, or is at fault: the pipeline then deals with it. */
export function renderBare(
  { own, plain, schema }: Bare,
  request: RenderRequest,
  isPlain: boolean,
): Message[] | undefined {
  const { facts } = request;
  const said = saidIn(request);
  let input = request.input as Values | undefined;
  if (!said || !isValues(input) || !isValues(facts)) return;
  if (schema) {
    if (!holdsScalars(input)) return;
    input = { ...schema.defaults, ...input };
    if (schema.check(input).length) return;
  }
  const scope = { input, facts };
  const messages: Message[] = [];
  for (const { role, parts, isStripped, mayBeBlank } of isPlain ? plain : own) {
    const filled = fill(parts, scope);
    const content = filled && isStripped ? stripEmoji(filled) : filled;
    if (content === undefined || (mayBeBlank && isBlank(content))) return;
    messages.push({ role, content });
  }
  for (const { role, content } of said) messages.push({ role, content });
  const dialogue = messages.splice(firstSpoken(messages));
  return layOut(messages, dialogue) as Message[];
}
