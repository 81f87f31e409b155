import { type Answer, answer } from './answer';
import { mustBePlain } from './guards/emoji';
import { readMessages } from './history';
import { measureFailure, measureLatency, measureReply } from './measure';
import type { Heading, Outlet } from './outlet';
import type { Ports } from './ports';
import type { Reservation } from './ports/conversations';
import type { Delta, ModelReply } from './ports/models';
import { hungUp, nothingToAnswer } from './problems';
import type { TurnRequest } from './request';
import { type Run, startRun } from './run';
import { weave } from './weave/weave';

type StoredReply = { heading: Heading; reply: ModelReply };

const headingOf = ({ turn }: Run): Heading => ({ requestId: turn.requestId, bundle: turn.bundle, arm: turn.arm });

/** The conversation comes first, because it keeps the arm on which it started. */
async function assignBundle(ports: Ports, request: TurnRequest, reservation?: Reservation): Promise<Run> {
  const startedAt = ports.now();
  const { project, environment, user, conversation: id } = request;
  const conversation = id
    ? await ports.conversations.open({ project, environment, user, conversation: id })
    : undefined;
  const caller = { user, conversation: id, conversationStartedAt: conversation?.turns[0]?.at };
  const served = await ports.bundles.assign(request, request.prompt, caller);
  return startRun(ports, request, { served, startedAt, conversation, reservation });
}

/** Everything before the model. */
async function prepare(run: Run) {
  readMessages(run);
  run.plain = mustBePlain(run.prompt, run.request);
  weave(run);
}

async function respond(run: Run, send?: (delta: Delta) => void): Promise<Answer> {
  await prepare(run);
  const { news, reference, conversation, history, prompt } = run;
  const hasWords = prompt.messages.at(-1)?.role === 'user' || (!conversation && history.length > 0);
  if (!news.length && !reference.length && !hasWords) throw nothingToAnswer();
  return answer(run, send);
}

/** Durable before the reply ends, and before the caller sees any action. */
async function commit(run: Run, { reply, said }: Answer) {
  const { ports, request, conversation, reservation, news } = run;
  if (request.signal?.aborted) throw hungUp();
  if (!conversation && !reservation) return;
  const body: StoredReply = { heading: headingOf(run), reply };
  await ports.conversations.commit({
    conversation: said && conversation,
    messages: said ? [...news, ...said] : [],
    requestId: request.requestId,
    reply: reservation && { reservation, body },
  });
}

async function play(run: Run, outlet: Outlet) {
  const { ports, turn } = run;
  const { onDelta } = outlet;
  const send = (delta: Delta) => {
    turn.firstTokenMs ??= ports.now() - turn.startedAt;
    onDelta?.(delta);
  };
  let answered: Answer | undefined;
  outlet.begin(headingOf(run));
  try {
    answered = await respond(run, onDelta && send);
    answered.reply.usage = turn.usage;
    await commit(run, answered);
  } catch (error) {
    await answered?.undo?.();
    const problem = run.request.signal?.aborted ? hungUp() : outlet.explain(error);
    measureLatency(run);
    measureFailure(run, problem);
    return outlet.fail(problem);
  }
  measureLatency(run);
  const redraws = outlet.end(answered.reply);
  measureReply(run, answered);
  if (redraws) turn.measures.redraws = redraws;
}

function replay({ heading, reply }: StoredReply, outlet: Outlet) {
  outlet.begin(heading);
  outlet.onDelta?.({ text: reply.text, reasoning: reply.reasoning });
  outlet.end(reply);
}

async function runOnce(ports: Ports, request: TurnRequest, outlet: Outlet, reservation?: Reservation) {
  const run = await assignBundle(ports, request, reservation);
  await play(run, outlet);
  ports.recorder.record(run.turn);
}

/**
 * One turn, for production, the playground and the sandbox alike. It rejects only for what goes wrong before a
 * bundle is assigned. After that, a failure goes to the outlet and is recorded.
 */
export async function runTurn(ports: Ports, request: TurnRequest, outlet: Outlet): Promise<void> {
  const { project, environment, user, idempotencyKey: key } = request;
  if (!key) return runOnce(ports, request, outlet);

  const { prompt, conversation, messages, input, facts, parameters, signal } = request;
  const asked = { prompt, conversation, messages, input, facts, parameters };
  const held = await ports.conversations.reserve({ project, environment, user, key, request: asked }, signal);
  if ('stored' in held) return replay(held.stored as StoredReply, outlet);
  try {
    await runOnce(ports, request, outlet, held.reservation);
  } finally {
    await ports.conversations.release(held.reservation);
  }
}

/** What the model would be sent, which is in the trace. Calls no model and records nothing. */
export async function renderTurn(ports: Ports, request: TurnRequest): Promise<Run> {
  const run = await assignBundle(ports, request);
  await prepare(run);
  return run;
}
