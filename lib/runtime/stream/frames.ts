import type { TokenUsage } from '@/lib/domain/conversation/turn';
import type { Delta, ModelReply } from '../ports/models';

type Head = { id: string; model: string; startedAt: number };
type Ending = Pick<ModelReply, 'text' | 'toolCalls' | 'finishReason' | 'usage' | 'extras'>;

const json = JSON.stringify;

const opening = ({ id, model, startedAt }: Head, object: string) =>
  `{"id":${json(id)},"object":"${object}","created":${Math.floor(startedAt / 1000)},"model":${json(model)}`;

const usageJson = ({ input, output, cached = 0, reasoning }: TokenUsage) =>
  `"usage":{"prompt_tokens":${input},"completion_tokens":${output},"total_tokens":${input + output},"prompt_tokens_details":{"cached_tokens":${cached}}${reasoning === undefined ? '' : `,"completion_tokens_details":{"reasoning_tokens":${reasoning}}`}}`;

const logprobsJson = ({ extras }: Ending) =>
  extras?.logprobs ? json({ content: extras.logprobs, refusal: null }) : 'null';

const citationsJson = ({ extras }: Ending) => (extras?.citations ? `,"citations":${json(extras.citations)}` : '');

/** Our own server-sent events, in OpenAI's shape and numbered from 0. No byte of an upstream frame is in them. */
export function createFrames(head: Head) {
  const start = `data: ${opening(head, 'chat.completion.chunk')}`;
  let sequence = 0;

  const frame = (rest: string) => `${start},"sequence":${sequence++},${rest}}\n\n`;
  const choice = (delta: string, finish: string) =>
    frame(`"choices":[{"index":0,"delta":${delta},"finish_reason":${finish}}]`);

  function delta({ text, reasoning }: Delta, toolCalls: Ending['toolCalls'] = []) {
    const fields = {
      role: sequence === 0 ? 'assistant' : undefined,
      content: text || undefined,
      reasoning_content: reasoning || undefined,
      tool_calls: toolCalls.length ? toolCalls.map((call, index) => ({ ...call, index })) : undefined,
    };
    return choice(json(fields), 'null');
  }

  /** What describes the whole reply can only follow it. */
  function describe(ending: Ending) {
    const { refusal, annotations } = ending.extras ?? {};
    const delta = json({ refusal: refusal ? ending.text : undefined, annotations });
    return frame(
      `"choices":[{"index":0,"delta":${delta},"logprobs":${logprobsJson(ending)},"finish_reason":null}]${citationsJson(ending)}`,
    );
  }

  return {
    delta,

    finish(rest: Delta, ending: Ending): string {
      const { toolCalls, finishReason, usage, extras } = ending;
      const last = rest.text || rest.reasoning || toolCalls.length || sequence === 0 ? delta(rest, toolCalls) : '';
      const end = (extras ? describe(ending) : '') + choice('{}', `"${finishReason}"`);
      return `${last}${end}${usage ? frame(`"choices":[],${usageJson(usage)}`) : ''}data: [DONE]\n\n`;
    },

    /** A failed stream ends with this, and with neither a finish reason nor [DONE]. */
    error: (body: object) => `data: ${json(body)}\n\n`,
  };
}

/** The whole reply, for a caller that does not stream. */
export function completionJson(head: Head, reply: Ending & Pick<ModelReply, 'reasoning'>): string {
  const { text, reasoning, toolCalls, finishReason, usage, extras } = reply;
  const message = {
    role: 'assistant',
    content: text || (toolCalls.length ? null : ''),
    refusal: extras?.refusal ? text : null,
    annotations: extras?.annotations,
    reasoning_content: reasoning || undefined,
    tool_calls: toolCalls.length ? toolCalls : undefined,
  };
  const choice = `{"index":0,"message":${json(message)},"logprobs":${logprobsJson(reply)},"finish_reason":"${finishReason}"}`;
  return `${opening(head, 'chat.completion')},"choices":[${choice}]${citationsJson(reply)}${usage ? `,${usageJson(usage)}` : ''}}`;
}
