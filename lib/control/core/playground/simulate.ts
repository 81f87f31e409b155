import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import { simulatedPorts } from '@/lib/runtime/actions/simulated';
import { renderTurn, runTurn } from '@/lib/runtime/pipeline';
import type { Ports } from '@/lib/runtime/ports';
import type { ActionPorts } from '@/lib/runtime/ports/actions';
import type { Address } from '@/lib/runtime/ports/conversations';
import type { Delta, ModelReply } from '@/lib/runtime/ports/models';
import { pastOf } from '@/lib/runtime/stages/read-messages';
import { newRequestId, type TurnRequest } from '@/lib/runtime/turn/request';
import type { Services } from '@/lib/serving/platform/services';

export type Simulation = Omit<
  TurnRequest,
  'requestId' | 'environment' | 'prompt' | 'parameters' | 'idempotencyKey' | 'simulated'
> & {
  bundle: Bundle;
  /** Whose business context to use. */
  environment?: string;
  parameters?: TurnRequest['parameters'];
  /**
   * From `simulatedPorts`, to keep history and claims from one simulation to the next. Without it, `messages` is the
   * whole history.
   */
  actionPorts?: ActionPorts;
  onDelta?: (delta: Delta) => void;
};

export type SimulatedTurn = { reply?: ModelReply; problem?: Problem; turn: FinishedTurn };

/** With no stored past, the messages before the new ones become it, as in any other conversation. */
export function withHistoryOf({ messages }: Pick<Simulation, 'messages'>, actionPorts: ActionPorts): ActionPorts {
  // At position 0, which is never summarised.
  const turns = [{ position: 0, at: Date.now(), messages: pastOf(messages) }];
  const open = async (address: Address) => ({ address, generation: 0, turns });
  return { ...actionPorts, conversations: { ...actionPorts.conversations, open } };
}

function prepareTurn(
  { ports }: Services,
  simulation: Simulation,
  record: (turn: FinishedTurn) => void,
): [Ports, TurnRequest] {
  const { bundle, actionPorts, onDelta: _, environment = 'production', parameters = {}, ...fields } = simulation;
  const prompt = bundle.prompt.id;
  const bundles: Ports['bundles'] = { ...ports.bundles, assign: async () => ({ bundle, release: '', arm: 'live' }) };
  return [
    { ...ports, ...(actionPorts ?? withHistoryOf(simulation, simulatedPorts(ports))), bundles, recorder: { record } },
    { ...fields, requestId: newRequestId(), environment, prompt, parameters, simulated: true },
  ];
}

/** One turn through the pipeline that serves customers. Models are called, but nothing is stored and no action runs. */
export async function simulateTurn(services: Services, simulation: Simulation): Promise<SimulatedTurn> {
  const simulated: Partial<SimulatedTurn> = {};
  const [ports, request] = prepareTurn(services, simulation, (turn) => {
    simulated.turn = turn;
  });
  await runTurn(ports, request, {
    begin() {},
    onDelta: simulation.onDelta,
    end(reply) {
      simulated.reply = reply;
    },
    fail(problem) {
      simulated.problem = problem;
    },
    explain(error) {
      if (error instanceof Problem) return error;
      throw error;
    },
  });
  return simulated as SimulatedTurn;
}

/** Exactly what the model would be sent. Throws the Problem that a caller would get. */
export async function simulateRender(services: Services, simulation: Simulation) {
  const {
    metadata: _,
    emojiFree: __,
    json: ___,
    ...rendered
  } = await renderTurn(...prepareTurn(services, simulation, () => {}));
  return rendered;
}
