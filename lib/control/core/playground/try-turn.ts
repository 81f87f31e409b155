import { type Bundle } from '@/lib/domain/bundle/bundle';
import { type Turn } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import { rehearsalPorts } from '@/lib/runtime/actions/simulated';
import { renderTurn, runTurn } from '@/lib/runtime/pipeline';
import type { Ports } from '@/lib/runtime/ports';
import type { ActionPorts } from '@/lib/runtime/ports/actions';
import type { Address } from '@/lib/runtime/ports/conversations';
import type { Delta, ModelReply } from '@/lib/runtime/ports/models';
import { pastOf } from '@/lib/runtime/stages/read-messages';
import { newRequestId, type TurnRequest } from '@/lib/runtime/turn/request';
import type { Services } from '@/lib/serving/platform/services';

export type Trial = Omit<
  TurnRequest,
  'requestId' | 'environment' | 'prompt' | 'parameters' | 'idempotencyKey' | 'trial'
> & {
  bundle: Bundle;
  /** Whose business context to use. */
  environment?: string;
  parameters?: TurnRequest['parameters'];
  /**
   * From `rehearsalPorts`, to keep history and claims from one trial to the next. Without it, `messages` is the whole
   * history.
   */
  rehearsal?: ActionPorts;
  onDelta?: (delta: Delta) => void;
};

export type Tried = { reply?: ModelReply; problem?: Problem; turn: Turn };

/** With no stored past, the messages before the new ones become it, so that a trial is a conversation like any other. */
export function withHistoryOf({ messages }: Pick<Trial, 'messages'>, rehearsal: ActionPorts): ActionPorts {
  // At position 0, which is never summarised.
  const turns = [{ position: 0, at: Date.now(), messages: pastOf(messages) }];
  const open = async (address: Address) => ({ address, life: 0, turns });
  return { ...rehearsal, conversations: { ...rehearsal.conversations, open } };
}

function stage({ ports }: Services, trial: Trial, record: (turn: Turn) => void): [Ports, TurnRequest] {
  const { bundle, rehearsal, onDelta: _, environment = 'production', parameters = {}, ...fields } = trial;
  const prompt = bundle.prompt.id;
  const bundles: Ports['bundles'] = { ...ports.bundles, assign: async () => ({ bundle, release: '', arm: 'live' }) };
  return [
    { ...ports, ...(rehearsal ?? withHistoryOf(trial, rehearsalPorts(ports))), bundles, recorder: { record } },
    { ...fields, requestId: newRequestId(), environment, prompt, parameters, trial: true },
  ];
}

/** One turn through the pipeline that serves customers. Models are called, but nothing is stored and no action runs. */
export async function tryTurn(services: Services, trial: Trial): Promise<Tried> {
  const tried: Partial<Tried> = {};
  const [ports, request] = stage(services, trial, (turn) => {
    tried.turn = turn;
  });
  await runTurn(ports, request, {
    begin() {},
    onDelta: trial.onDelta,
    end(reply) {
      tried.reply = reply;
    },
    fail(problem) {
      tried.problem = problem;
    },
    explain(error) {
      if (error instanceof Problem) return error;
      throw error;
    },
  });
  return tried as Tried;
}

/** Exactly what the model would be sent. Throws the Problem that a caller would get. */
export async function tryRender(services: Services, trial: Trial) {
  const { metadata: _, emojiFree: __, ...rendered } = await renderTurn(...stage(services, trial, () => {}));
  return rendered;
}
