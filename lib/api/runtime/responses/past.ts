import { isInstruction, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import type { Wording } from '@/lib/domain/wording';
import type { Branch, Scope, StoredResponses } from '@/lib/runtime/ports/responses';
import { MOST_REQUEST_MESSAGES } from '@/lib/runtime/turn/request-fields';
import { Item } from './input';
import { messagesOf } from './messages';
import { faultAt } from './request';
import { type OutputItem, responseOfItem } from './response';

/** As much as one request may bring by itself. */
const MOST_CHARACTERS = 20 * 1024 * 1024;

export const WHY_MISSING: Wording = {
  en: 'It must come from this environment and the same user, without "store": false, and not have expired or been deleted.',
  zh: '它必须来自同一环境和同一 user，创建时未设置 "store": false，且未过期、未被删除。',
};

export const noSuchResponse = (id: string): Wording => ({
  en: `Response with id '${id}' not found.`,
  zh: `找不到 ID 为“${id}”的响应。`,
});

const tooLong = (path: string) =>
  faultAt(
    path,
    400,
    'context_length_exceeded',
    {
      en: `${path}: the conversation would hold more than 10,000 messages, or refer to more than 20 MB.`,
      zh: `${path}：会话将超过 10,000 条消息，或引用的内容超过 20 MB。`,
    },
    { en: 'Start a new one, with a summary of this one.', zh: '请带上摘要，开始新的会话。' },
  );

/** The items, with the stored one in the place of each reference. */
export async function withReferred(responses: StoredResponses, scope: Scope, items: Item[]): Promise<Item[]> {
  const ids = new Set(items.flatMap((item) => (item.type === 'item_reference' ? responseOfItem(item.id) : [])));
  if (!ids.size) return items;
  const outputs = await responses.outputs(scope, [...ids], MOST_CHARACTERS);
  if (!outputs) throw tooLong('input');
  const stored = new Map<string, { item: OutputItem; size: number }>();
  for (const output of outputs.values())
    for (const item of JSON.parse(output) as OutputItem[])
      stored.set(item.id, { item, size: JSON.stringify(item).length });
  let size = 0;
  return items.flatMap((item, index) => {
    if (item.type !== 'item_reference') return item;
    const found = stored.get(item.id);
    size += found?.size ?? 0;
    if (size > MOST_CHARACTERS) throw tooLong('input');
    if (found) return Item.parse(found.item);
    // A stream may show more reasoning than is kept, such as that before an action.
    if (item.id.startsWith('rs_') && outputs.has(responseOfItem(item.id))) return [];
    const cause = { en: `Item with id '${item.id}' not found.`, zh: `找不到 ID 为“${item.id}”的条目。` };
    throw faultAt(`input.${index}.id`, 404, 'item_not_found', cause, WHY_MISSING);
  });
}

export async function branchOf(responses: StoredResponses, scope: Scope, id: string): Promise<Branch> {
  const branch = await responses.branch(scope, id, MOST_CHARACTERS);
  if (!branch)
    throw faultAt('previous_response_id', 400, 'previous_response_not_found', noSuchResponse(id), WHY_MISSING);
  if (branch === 'too_long' || branch.messages.length > MOST_REQUEST_MESSAGES) throw tooLong('previous_response_id');
  return branch;
}

const gistOf = (reply: SourcedMessage) =>
  JSON.stringify([textOf(reply).trim(), reply.tool_calls?.map(({ id, function: { name } }) => [id, name])]);

/** The input without what the branch has already: some apps name the previous response and send their history too. */
export function withoutRepeated(input: SourcedMessage[], branch: Branch): SourcedMessage[] {
  const [previous] = messagesOf((JSON.parse(branch.output) as OutputItem[]).map((item) => Item.parse(item)));
  const gist = previous && gistOf(previous);
  const repeated = input.findLastIndex((message) => message.role === 'assistant' && gistOf(message) === gist);
  const standing = new Set(branch.messages.filter(isInstruction).map(textOf));
  return input.filter((message, at) => (isInstruction(message) ? !standing.has(textOf(message)) : at > repeated));
}

/** A chain's actions are claimed in the conversation where it began, so it cannot move to another. */
export function conversationOf({ conversation, isNamed }: Branch, named?: string): string | undefined {
  const own = conversation.address.conversation;
  if (!named || named === own) return isNamed ? own : undefined;
  throw faultAt('previous_response_id', 400, 'invalid_request', {
    en: `The previous response is not part of the conversation "${named}".`,
    zh: `上一个响应不属于会话“${named}”。`,
  });
}
