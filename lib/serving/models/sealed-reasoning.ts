import type { Secrets } from '@/lib/adapters/secrets';
import type { ChatMessage, ChatToolCall } from '@/lib/domain/conversation/message';
import { isObject } from '@/lib/domain/json';
import type { Provider } from '@/lib/runtime/ports/models';

const extraOf = ({ extra_content: extra }: ChatToolCall) => (isObject(extra) ? extra : {});

/**
 * Claude's and OpenAI's signed reasoning travels on a tool call, to the app and back. It must stay exactly as it was
 * written, so no guard can change it. It is encrypted instead, or an app would read there what the guards took out.
 */
export function withSealedReasoning(provider: Provider, secrets: Secrets, project: string): Provider {
  const boundTo = JSON.stringify(['reasoning', project]);

  function seal(call: ChatToolCall): ChatToolCall {
    const extra = extraOf(call);
    if (!extra.anthropic && !extra.openai) return call;
    return { ...call, extra_content: { sealed: secrets.seal(JSON.stringify(extra), boundTo) } };
  }

  /** Every provider can do without one that does not open. */
  function open(call: ChatToolCall): ChatToolCall {
    const { sealed } = extraOf(call);
    const text = typeof sealed === 'string' && secrets.tryOpen(sealed, boundTo);
    return text ? { ...call, extra_content: JSON.parse(text) } : call;
  }

  /** Only the calls since the customer last spoke are sent with their reasoning. */
  function opened(messages: ChatMessage[]): ChatMessage[] {
    const asked = messages.findLastIndex(({ role }) => role === 'user');
    if (asked === messages.length - 1) return messages;
    return messages.map((message, at) =>
      at > asked && message.tool_calls ? { ...message, tool_calls: message.tool_calls.map(open) } : message,
    );
  }

  return {
    ...provider,
    async complete(call) {
      const messages = opened(call.messages);
      const reply = await provider.complete(messages === call.messages ? call : { ...call, messages });
      if (reply.toolCalls.length) reply.toolCalls = reply.toolCalls.map(seal);
      return reply;
    },
  };
}
