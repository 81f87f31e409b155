import { type ChatMessage, isInstruction, textOf } from '@/lib/domain/conversation/message';
import { ModelFailure } from '@/lib/runtime/model/failure';
import type { ReadEvent } from '../body-reader';
import { asksForJson, nativeFields, outputLimit, responseSchemaOf, stopsOf, THINKING_BUDGETS } from '../parameters';
import type { Fitted } from '../quirks/fit';
import type { ReplyBuilder } from '../reply-builder';
import { argumentsOf, forcedFunction, functionsOf } from '../tool-calls';
import { alternateRoles, type ContentPart, partsOf, systemTextOf } from '../translation';
import { asArray, asCount, asObject, asText, type JsonObject } from '../untyped-json';
import type { Protocol } from './protocol';

/** Google's stand-in for the signature of a call that another model made, or that a client has dropped. */
const NO_SIGNATURE = 'skip_thought_signature_validator';

const modelPath = (model: string) => `/models/${encodeURIComponent(model.replace(/^models\//, ''))}`;

function partOf(part: ContentPart) {
  if ('text' in part) return part;
  if ('data' in part) return { inlineData: { mimeType: part.mediaType, data: part.data } };
  const extension = /\.(png|webp|gif|heic)(?:[?#]|$)/i.exec(part.url)?.[1]?.toLowerCase();
  return { fileData: { mimeType: `image/${extension ?? 'jpeg'}`, fileUri: part.url } };
}

function contentsOf(messages: ChatMessage[]) {
  const names = new Map<string | undefined, string>();
  const turnOf = (message: ChatMessage) => {
    if (message.role === 'tool') {
      const id = message.tool_call_id;
      const functionResponse = { id, name: names.get(id), response: { output: textOf(message) } };
      return { role: 'user', parts: [{ functionResponse }] };
    }
    const calls = (message.tool_calls ?? []).map((call, position) => {
      names.set(call.id, call.function.name);
      const signature = asObject(asObject(call.extra_content).google).thought_signature;
      return {
        functionCall: { id: call.id, name: call.function.name, args: argumentsOf(call) },
        thoughtSignature: signature ?? (position ? undefined : NO_SIGNATURE),
      };
    });
    return { role: message.role === 'user' ? 'user' : 'model', parts: [...partsOf(message).map(partOf), ...calls] };
  };
  return alternateRoles(messages.filter((message) => !isInstruction(message)).map(turnOf));
}

function toolsOf(parameters: JsonObject) {
  const functions = functionsOf(parameters);
  if (!functions.length) return {};
  const name = forcedFunction(parameters);
  const mode =
    name || parameters.tool_choice === 'required' ? 'ANY' : parameters.tool_choice === 'none' ? 'NONE' : 'AUTO';
  const functionDeclarations = functions.map(({ name, description, parameters: schema }) => ({
    name,
    description,
    parametersJsonSchema: schema,
  }));
  return {
    tools: [{ functionDeclarations }],
    toolConfig: { functionCallingConfig: { mode, allowedFunctionNames: name ? [name] : undefined } },
  };
}

const overlay = (under: JsonObject, over: JsonObject) => ({
  ...under,
  ...Object.fromEntries(Object.entries(over).filter(([, value]) => value != null)),
});

function thinkingOf({ parameters: { reasoning_effort: effort }, quirks }: Fitted) {
  if (!effort) return;
  if (!quirks.thinkingBudget) return { thinkingLevel: effort, includeThoughts: true };
  const thinkingBudget = THINKING_BUDGETS[asText(effort)] ?? 0;
  return { thinkingBudget, includeThoughts: thinkingBudget > 0 };
}

function chatBody(call: Fitted) {
  const { messages, parameters } = call;
  const system = systemTextOf(messages);
  const { top_k: topK, ...native } = nativeFields(parameters);
  return {
    systemInstruction: system.length ? { parts: system.map((text) => ({ text })) } : undefined,
    contents: contentsOf(messages),
    ...toolsOf(parameters),
    ...native,
    generationConfig: overlay(asObject(parameters.generationConfig), {
      temperature: parameters.temperature,
      topP: parameters.top_p,
      topK,
      maxOutputTokens: outputLimit(parameters),
      stopSequences: stopsOf(parameters),
      seed: parameters.seed,
      presencePenalty: parameters.presence_penalty,
      frequencyPenalty: parameters.frequency_penalty,
      responseMimeType: asksForJson(parameters) ? 'application/json' : undefined,
      responseJsonSchema: responseSchemaOf(parameters),
      thinkingConfig: thinkingOf(call),
    }),
  };
}

/** Gemini has a word for each way to break off, and adds more, so only the known ends are taken for ends. */
function finishOf(word: string): string {
  if (word === 'CONTINUATION') return 'length';
  if (/^(|STOP|MAX_TOKENS|FINISH_REASON_UNSPECIFIED|BLOCKLIST|SPII)$|SAFETY|RECITATION|PROHIBITED/.test(word))
    return word.replace('FINISH_REASON_UNSPECIFIED', '');
  throw new ModelFailure('cut_off', word);
}

function reader(reply: ReplyBuilder): ReadEvent {
  let calls = 0;
  return (event) => {
    const { blockReason } = asObject(event.promptFeedback);
    if (blockReason) throw new ModelFailure('filtered', asText(blockReason));
    const candidate = asObject(asArray(event.candidates)[0]);
    for (const part of asArray(asObject(candidate.content).parts).map(asObject)) {
      if (part.thought) reply.reasoning(asText(part.text));
      else reply.text(asText(part.text));
      if (!part.functionCall) continue;
      const { id, name, args } = asObject(part.functionCall);
      const extra = part.thoughtSignature && { google: { thought_signature: part.thoughtSignature } };
      reply.toolCall({
        index: calls++,
        id: asText(id),
        name: asText(name),
        arguments: JSON.stringify(args ?? {}),
        extra,
      });
    }
    reply.finish(finishOf(asText(candidate.finishReason)), true);
    if (!event.usageMetadata) return;
    const usage = asObject(event.usageMetadata);
    reply.usage = {
      input: asCount(usage.promptTokenCount),
      output: asCount(usage.candidatesTokenCount) + asCount(usage.thoughtsTokenCount),
      cached: asCount(usage.cachedContentTokenCount),
      reasoning: asCount(usage.thoughtsTokenCount) || undefined,
    };
  };
}

export const gemini: Protocol = {
  headers: (key) => ({ 'x-goog-api-key': key }),
  chat: (call, reply) => ({
    path: `${modelPath(call.model)}:${call.stream ? 'streamGenerateContent?alt=sse' : 'generateContent'}`,
    body: chatBody(call),
    read: reader(reply),
  }),
  models: {
    path: '/models?pageSize=1000',
    read: (body) => asArray(body.models).map((model) => asText(asObject(model).name).replace(/^models\//, '')),
  },
  embedding: {
    batch: 100,
    ask: (model, texts, outputDimensionality) => ({
      path: `${modelPath(model)}:batchEmbedContents`,
      body: {
        requests: texts.map((text) => ({
          model: modelPath(model).slice(1),
          content: { parts: [{ text }] },
          outputDimensionality,
        })),
      },
    }),
    read: (body) => asArray(body.embeddings).map((embedding) => asObject(embedding).values),
  },
};
