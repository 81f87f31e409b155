import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { parametersOf } from '@/lib/runtime/model/call';
import type { renderTurn } from '@/lib/runtime/pipeline';
import { PROVIDER_KINDS } from '../kinds';
import { fitCall } from './fit';
import { quirksOf } from './table';

type RenderedTurn = Awaited<ReturnType<typeof renderTurn>>;

/** The Chat Completions call that Reins would make for this turn, for an app that makes it itself. */
export function renderedCall({ settings, reply, emojiFree, json, ...turn }: RenderedTurn) {
  const { provider, model } = splitModelName(settings.use);
  // A bundle holds only a provider's id, which is usually its kind.
  const quirks = quirksOf(PROVIDER_KINDS.find((kind) => kind === provider) ?? 'openai', model);
  const { messages, parameters } = fitCall(
    {
      model,
      messages: turn.messages,
      parameters: parametersOf(turn.parameters, settings),
      json,
      timeout: settings.timeout,
    },
    quirks,
  );
  return { messages: reply ? turn.messages : messages, reply, plain: emojiFree, provider, model, parameters };
}
