import type { Lock } from '@/lib/domain/bundle/bundle';
import type { SideModels, TurnModels } from '../model/turn-models';
import type { Ports, RenderPorts } from '../ports';
import type { TurnContext } from '../ports/actions';
import type { ServedBundle } from '../ports/bundles';
import type { Conversation, Reservation } from '../ports/conversations';
import type { ReplyMetadata } from '../ports/reply-writer';
import { openedBy } from '../turn/chain';
import type { CustomerInput } from '../turn/dialogue';
import type { TurnLog } from '../turn/log';
import type { TurnRequest } from '../turn/request';

/** Where a stage has its effects. All that it gives the next stage is in its result. */
export type TurnIo = Readonly<{ ports: Ports; models: TurnModels; log: TurnLog }>;
/** The same for the stages before the model. While only rendering, no model may be called. */
export type RenderIo = Readonly<{ ports: RenderPorts; models?: SideModels; log: TurnLog }>;

/** A request under way. One that is passed through has an empty fingerprint and release, and no lock. */
export type StartedTurn = Readonly<
  Omit<ServedBundle, 'bundle'> & {
    bundle: { fingerprint: string; lock?: Lock };
    request: TurnRequest;
    startedAt: number;
    conversation?: Conversation;
    reservation?: Reservation;
  }
>;

/** A request, and the bundle that answers it. */
export type AssignedTurn = StartedTurn & Readonly<ServedBundle>;

/** The conversation comes first, because it keeps the arm on which it started. */
export async function assignBundle(
  ports: RenderPorts,
  request: TurnRequest,
  reservation?: Reservation,
): Promise<AssignedTurn> {
  const startedAt = ports.now();
  const { project, environment, user, conversation: id, chain } = request;
  const conversation =
    chain?.branch?.conversation ??
    (id ? await ports.conversations.open({ project, environment, user, conversation: id }) : undefined);
  const caller = { user, conversation: id, conversationStartedAt: conversation?.startedAt };
  const { bundle, release, arm, canary } = await ports.bundles.assign(request, request.prompt, caller);
  return { request, startedAt, bundle, release, arm, canary, conversation, reservation };
}

export const metadataOf = ({ request, bundle, arm }: StartedTurn): ReplyMetadata => ({
  requestId: request.requestId,
  bundle: bundle.fingerprint,
  arm,
});

/** What the action ports are told about the turn. */
export function turnContextOf(turn: AssignedTurn, input: CustomerInput, question: string): TurnContext {
  const { request, conversation, reservation } = turn;
  const { project, environment, prompt, requestId, user, chain } = request;
  const hasClaims = conversation && !request.simulated && !request.dryRun;
  const said = hasClaims ? [] : [...input.history, ...input.newMessages];
  // A chain's first response made its claims outside the conversation, so only its words show what it did.
  const dialogue = chain?.branch?.isNamed === false ? chain.branch.messages.concat(said) : said;
  const opening = chain?.describe && !conversation && !input.history.length ? openedBy(request) : undefined;
  const bundle = turn.bundle.fingerprint;
  return {
    project,
    environment,
    prompt,
    bundle,
    requestId,
    user,
    conversation,
    opening,
    reservation,
    question,
    dialogue,
  };
}
