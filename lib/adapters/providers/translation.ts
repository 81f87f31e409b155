import { type ChatMessage, isInstruction, textOf } from '@/lib/domain/conversation/message';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { asObject, asText, type JsonObject } from './untyped-json';

/** What the APIs that are not OpenAI's need to read out of an OpenAI request. */
export type ContentPart = { text: string } | { mediaType: string; data: string } | { url: string };

/** These APIs take instructions apart from the turns. */
export const systemTextOf = (messages: ChatMessage[]) =>
  messages
    .filter(isInstruction)
    .map(textOf)
    .filter((text) => text.trim());

export function partsOf({ content }: ChatMessage): ContentPart[] {
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  return parts.flatMap((part: JsonObject): ContentPart[] => {
    if (part.type === 'text') return asText(part.text).trim() ? [{ text: asText(part.text) }] : [];
    const url = asText(asObject(part.image_url).url) || asText(part.image_url) || asText(asObject(part.file).file_data);
    if (!url) throw new ModelFailure('rejected', `it takes no content of type "${asText(part.type).slice(0, 40)}"`);
    const inline = /^data:([^;,]+)[^,]*;base64,/.exec(url.slice(0, 200));
    return [inline ? { mediaType: asText(inline[1]), data: url.slice(inline[0].length) } : { url }];
  });
}

/** Joins neighbours of one role and drops empty turns, both of which these APIs refuse. */
export function alternateRoles(turns: { role: string; parts: unknown[] }[]) {
  const joined: typeof turns = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === turn.role) last.parts.push(...turn.parts);
    else if (turn.parts.length) joined.push(turn);
  }
  return joined;
}
