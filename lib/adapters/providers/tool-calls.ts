import { randomUUID } from 'node:crypto';
import type { ChatToolCall } from '@/lib/domain/conversation/message';
import { parseJson } from '@/lib/domain/json';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { asArray, asObject, asText, type JsonObject } from './untyped-json';

/** `extra` is what the provider must be sent back with the call, such as the signature of its reasoning. */
export type ToolFragment = { index?: unknown; id?: string; name?: string; arguments?: string; extra?: unknown };
export type ToolDraft = { index: unknown; id: string; name: string; arguments: string; extra?: unknown };

const isWhole = ({ arguments: text }: ToolDraft) => text.trimEnd().endsWith('}') && parseJson(text) !== undefined;

/** The call that a fragment continues. Providers leave out, repeat or reuse both the index and the id. */
function continued(drafts: ToolDraft[], { index, id, name }: ToolFragment): ToolDraft | undefined {
  const atIndex = drafts.filter((draft) => index == null || draft.index === index);
  const sameId = id ? drafts.filter((draft) => draft.id === id) : [];
  const draft = sameId.findLast((candidate) => atIndex.includes(candidate)) ?? atIndex.at(-1);
  if (!name) return draft ?? sameId.at(-1) ?? drafts.at(-1);
  if (!draft?.name) return draft;
  if (id && draft.id) return id === draft.id ? draft : undefined;
  return isWhole(draft) ? undefined : draft;
}

export function addFragment(drafts: ToolDraft[], fragment: ToolFragment) {
  let draft = continued(drafts, fragment);
  if (!draft) {
    draft = { index: fragment.index, id: '', name: '', arguments: '' };
    drafts.push(draft);
  }
  const { id = '', name = '', arguments: more = '' } = fragment;
  draft.id ||= id;
  draft.extra ??= fragment.extra;
  if (name !== draft.name) draft.name += name;
  // Whole arguments cannot go on, so more of them is a restatement.
  draft.arguments = more.startsWith('{') && isWhole(draft) ? more : draft.arguments + more;
}

export const endsInMidCall = (drafts: ToolDraft[]) => drafts.some((draft) => draft.arguments.trim() && !isWhole(draft));

/** The finished calls, each with an id of its own. A reply cut by the token limit keeps only its whole calls. */
export function finishCalls(drafts: ToolDraft[], wasCut: boolean): ChatToolCall[] {
  // A closing fragment that only repeats the name is no call of its own.
  const isEcho = ({ id, index, name, arguments: text }: ToolDraft, before?: ToolDraft) =>
    !id && !text && name === before?.name && index === before.index;
  return drafts
    .filter((draft, position) => (wasCut ? isWhole(draft) : !isEcho(draft, drafts[position - 1])))
    .map(({ id, name, arguments: text, extra }, position, kept) => ({
      id:
        id && kept.findIndex((other) => other.id === id) === position ? id : `call_${randomUUID().replaceAll('-', '')}`,
      type: 'function',
      function: { name, arguments: text.toWellFormed() || '{}' },
      ...(extra ? { extra_content: extra } : {}),
    }));
}

export const functionsOf = (parameters: JsonObject) =>
  asArray(parameters.tools)
    .map(asObject)
    .map((tool) => {
      if (!tool.function)
        throw new ModelFailure('rejected', `it takes no tool of type "${asText(tool.type).slice(0, 40)}"`);
      return asObject(tool.function);
    });

export const forcedFunction = (parameters: JsonObject) =>
  asText(asObject(asObject(parameters.tool_choice).function).name);
export const argumentsOf = (call: ChatToolCall) => asObject(parseJson(call.function.arguments));
