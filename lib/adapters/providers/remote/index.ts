import { parseJson } from '@/lib/domain/json';
import { ModelFailure } from '@/lib/runtime/model/failure';
import type { AbortSignalLike, ModelReply, Provider, ProviderCall } from '@/lib/runtime/ports/models';
import { createDispatcher } from '../../dispatcher';
import { BodyReader } from '../body-reader';
import type { ProviderKind } from '../kinds';
import { PRESETS } from '../protocols/presets';
import type { UpstreamRequest } from '../protocols/protocol';
import { type Fitted, fitCall, usesResponses } from '../quirks/fit';
import { withLearnedQuirks } from '../quirks/learned-quirks';
import { type Quirks, quirksOf } from '../quirks/table';
import type { ReplyBuilder } from '../reply-builder';
import { withAttachmentsAfterResults } from '../tool-attachments';
import { asObject, type JsonObject } from '../untyped-json';
import { reclassifyForDashScope, redactKey } from '../upstream-error';
import { type FetchJson, remoteEmbeddings } from './embeddings';
import { type Consumer, Exchange } from './exchange';
import { startNativeReply, startReply } from './start-reply';

const LIST_TIMEOUT_MS = 10_000;

type ProviderConnection = { kind: ProviderKind; baseUrl: string; apiKey: string };

function jsonConsumer(): Consumer<JsonObject> {
  const parts: Buffer[] = [];
  return {
    read(bytes) {
      parts.push(bytes);
      return 'waiting';
    },
    end() {
      const body = parseJson(Buffer.concat(parts).toString());
      if (body === undefined) throw new ModelFailure('malformed', 'it is not JSON');
      return asObject(body);
    },
    isWhole: () => false,
  };
}

function replyConsumer(reply: ReplyBuilder, body: BodyReader): Consumer<ModelReply> {
  return {
    read(bytes) {
      const before = reply.frames;
      body.push(bytes);
      reply.flush();
      return reply.done ? 'complete' : reply.frames > before ? 'progress' : 'waiting';
    },
    end() {
      if (!reply.done) body.end();
      return reply.end();
    },
    isWhole: () => reply.closed,
  };
}

/** Azure's dated API, which a base URL asks for with ?api-version=, names the deployment in the path. */
function basePath({ pathname, searchParams }: URL, kind: ProviderKind, model?: string) {
  const path = pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses)$/, '');
  if (kind === 'anthropic') return path || '/v1';
  if (kind === 'gemini') return path || '/v1beta';
  if (kind !== 'azure' || /\/(v1|deployments\/[^/]+)$/.test(path)) return path;
  const root = path || '/openai';
  if (!searchParams.has('api-version')) return `${root}/v1`;
  return model ? `${root}/deployments/${encodeURIComponent(model)}` : root;
}

/** Azure serves Responses only under its undated API. */
function pathOf(address: URL, kind: ProviderKind, { path }: UpstreamRequest, model?: string): string {
  if (kind === 'azure' && path === '/responses')
    return `${address.pathname.replace(/\/openai\b.*|\/+$/, '')}/openai/v1${path}`;
  return (
    basePath(address, kind, model) + path + (path.includes('?') ? address.search.replace('?', '&') : address.search)
  );
}

/** Our replies have these fields whatever the provider calls them, and a tool loop sends a reply back as it came. */
const refusesOurFields = (failure: unknown) =>
  failure instanceof ModelFailure && failure.kind === 'rejected' && /refusal|reasoning_content/.test(failure.message);

/** A provider that is reached over HTTP. */
export function remoteProvider({ kind, baseUrl, apiKey }: ProviderConnection): Provider {
  // Its own timeouts would count a comment or a ping as progress.
  const agent = createDispatcher({ headersTimeout: 0, bodyTimeout: 0 });
  const address = new URL(baseUrl);
  const { origin } = address;
  const { protocol } = PRESETS[kind];
  const headers = Object.entries({
    'content-type': 'application/json',
    // Without this header, a server may compress as it likes.
    'accept-encoding': 'identity',
    ...protocol.headers(apiKey),
  }).flat();
  const isDashScope = kind === 'qwen' || address.hostname.endsWith('.aliyuncs.com');
  const chosen: Quirks = /\/responses\/*$/.test(address.pathname) ? { responses: 'always' } : {};

  const explain = (error: unknown) => {
    throw error instanceof ModelFailure
      ? redactKey(isDashScope ? reclassifyForDashScope(error) : error, apiKey)
      : error;
  };

  function send<Result>(
    ask: UpstreamRequest,
    consumer: Consumer<Result>,
    how: { timeout: number; model?: string; signal?: AbortSignalLike },
  ) {
    const path = pathOf(address, kind, ask, how.model);
    const body = ask.body && JSON.stringify(ask.body);
    const sent = ask.headers ? headers.concat(Object.entries(ask.headers).flat()) : headers;
    const outgoing = { origin, path, method: body ? 'POST' : 'GET', headers: sent, body };
    return new Promise<Result>((resolve, reject) => {
      agent.dispatch(outgoing, new Exchange(consumer, resolve, reject, how.timeout, how.signal));
    });
  }

  const fetchJson: FetchJson = (ask, how) => send(ask, jsonConsumer(), how).catch(explain);

  function chat(call: Fitted): Promise<ModelReply> {
    const reply = startReply(call, call.quirks);
    const asTheyAre = protocol.attachmentsInResults || usesResponses(call);
    const messages = asTheyAre ? call.messages : withAttachmentsAfterResults(call.messages);
    const ask = protocol.chat(messages === call.messages ? call : { ...call, messages }, reply);
    return send(ask, replyConsumer(reply, new BodyReader(reply, ask.read)), call);
  }

  const complete = withLearnedQuirks((model) => ({ ...quirksOf(kind, model), ...chosen }), chat);

  /** A call in the provider's own API needs no fitting: it is what the app has always sent. */
  function passThrough(call: ProviderCall): Promise<ModelReply> | undefined {
    const { original } = call;
    const pass = original && !chosen.responses && protocol.passThrough?.[original.api];
    if (!pass) return;
    const reply = original.api === 'messages' ? startNativeReply(call) : startReply(call);
    const ask = pass(original, reply);
    return send(ask, replyConsumer(reply, new BodyReader(reply, ask.read)), call).catch((failure) => {
      if (original.api === 'chat' && refusesOurFields(failure)) return complete(call);
      throw failure;
    });
  }

  return {
    complete: (call) => (passThrough(call) ?? complete(call)).catch(explain),
    speaks: (api) => Boolean(protocol.passThrough?.[api]),
    ...remoteEmbeddings(protocol, fetchJson),

    async countTokens(call) {
      const { count } = protocol;
      if (!count) return;
      try {
        return count.read(await fetchJson(count.ask(fitCall(call, quirksOf(kind, call.model))), call)) || undefined;
      } catch (error) {
        // Many servers speak a protocol without this part of it.
        if (!(error instanceof ModelFailure && error.kind === 'not_found')) throw error;
      }
    },

    async listModels() {
      const body = await fetchJson({ path: protocol.models.path }, { timeout: LIST_TIMEOUT_MS });
      return protocol.models.read(body).filter(Boolean);
    },
  };
}
