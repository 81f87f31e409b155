import type { ModelReply } from '@/lib/runtime/ports/models';
import type { Call } from '../call/call';

const PREFIX = 'reins:';

/** What a model must get back with the results of its tool calls. `extras` holds each call's `extra_content`. */
type Thought = { reasoning?: string; extras: [id: string, extra: unknown][] };

/**
 * A tool call has no field for its provider's signature, so that travels as the data of a redacted thinking block, which
 * clients send back. It is encrypted: it may hold thinking that no guard has read, and goes back to the model unread.
 */
export function sealedThinking({ services: { secrets }, key }: Call) {
  const boundTo = JSON.stringify(['thinking', key.project]);
  return {
    seal({ reasoning, toolCalls }: ModelReply): string | undefined {
      const extras = toolCalls.filter((call) => call.extra_content).map((call) => [call.id, call.extra_content]);
      if (!toolCalls.length || !(reasoning || extras.length)) return;
      return PREFIX + secrets.seal(JSON.stringify({ reasoning: reasoning || undefined, extras }), boundTo);
    },

    /** Another service's block means nothing here, and every provider can do without. */
    open(data: string): Thought | undefined {
      const text = data.startsWith(PREFIX) && secrets.tryOpen(data.slice(PREFIX.length), boundTo);
      return text ? JSON.parse(text) : undefined;
    },
  };
}
export type SealedThinking = ReturnType<typeof sealedThinking>;
