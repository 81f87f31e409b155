import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { parametersOf } from '@/lib/runtime/model/call';
import type { renderTurn } from '@/lib/runtime/pipeline';
import type { Values } from '@/lib/runtime/turn/request';
import { PROVIDER_KINDS } from '../kinds';
import { fitCall } from './fit';
import { quirksOf } from './table';

type RenderedTurn = Awaited<ReturnType<typeof renderTurn>>;

/**
 * The Chat Completions call for this turn, for an app that makes it itself. `asked` is the app's own parameters. The
 * prompt's actions are not added, since nothing would gate them, nor its contract's schema, which a provider may refuse.
 */
export function renderedCall({ settings, reply, emojiFree, ...turn }: RenderedTurn, asked: Values) {
  const { provider, model } = splitModelName(settings.use);
  // A bundle holds only a provider's id, which is usually its kind.
  const quirks = quirksOf(PROVIDER_KINDS.find((kind) => kind === provider) ?? 'openai', model);
  const { messages, parameters } = fitCall(
    {
      model,
      messages: turn.messages,
      parameters: parametersOf(asked, settings),
      timeout: settings.timeout,
    },
    quirks,
  );
  return { messages: reply ? turn.messages : messages, reply, plain: emojiFree, provider, model, parameters };
}
