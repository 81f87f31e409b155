import { Problem } from '@/lib/domain/problem';
import { rehearsedActions } from './actions/simulated';
import { withoutAttachments } from './attachments';
import { filterText } from './guards/reply';
import { summarise } from './memory/summary';
import type { Ports } from './ports';
import type { Reservation } from './ports/conversations';
import type { ModelReply } from './ports/models';
import type { Heading, Outlet } from './ports/reply-writer';
import { note, type Run, startRun } from './run';
import { type Answer, answer, ownAnswer } from './stages/answer';
import type { Send } from './stages/call-model';
import { prepare } from './stages/check-input';
import { needsWholeReply } from './stages/check-output';
import { whatRan } from './stages/read-messages';
import { measureCost, measureFailure, measureLatency, measureReply } from './stages/record';
import { hungUp } from './turn/problems';
import type { TurnRequest } from './turn/request';

type StoredReply = { heading: Heading; reply: ModelReply };

const headingOf = ({ turn }: Run): Heading => ({ requestId: turn.requestId, bundle: turn.bundle, arm: turn.arm });

/** The conversation comes first, because it keeps the arm on which it started. */
async function assignBundle(ports: Ports, request: TurnRequest, reservation?: Reservation): Promise<Run> {
  const startedAt = ports.now();
  const { project, environment, user, conversation: id } = request;
  const conversation = id
    ? await ports.conversations.open({ project, environment, user, conversation: id })
    : undefined;
  const caller = { user, conversation: id, conversationStartedAt: conversation?.startedAt };
  const served = await ports.bundles.assign(request, request.prompt, caller);
  const used = request.dryRun ? { ...ports, actions: rehearsedActions() } : ports;
  return startRun(used, request, { served, startedAt, conversation, reservation });
}

/** The prompt's own words when every model has failed. They are never added to half a reply. */
function fallBack(run: Run, error: unknown): Answer {
  const text = run.prompts.findLast((prompt) => prompt.fallback_reply)?.fallback_reply;
  const { firstTokenMs, trace } = run.turn;
  const modelFailed = error instanceof Problem && error === run.modelFailure && !run.request.signal?.aborted;
  if (!text || !modelFailed || firstTokenMs !== undefined) throw error;
  measureFailure(run, error);
  note(run, 'fallback_reply', 'change', 'every_model_failed', trace.attempts.at(-1)?.error);
  return ownAnswer(filterText(run, text));
}

async function respond(run: Run, send?: Send): Promise<Answer> {
  run.streams = Boolean(send);
  const shortcut = await prepare(run);
  if (shortcut?.isRefusal) return ownAnswer(shortcut.text);
  if (shortcut) {
    const content = filterText(run, shortcut.text);
    return { ...ownAnswer(content), said: [{ role: 'assistant', content }] };
  }
  try {
    return await answer(run, send && !needsWholeReply(run) ? send : undefined);
  } catch (error) {
    return fallBack(run, error);
  }
}

/** Durable before the reply ends, and before the caller sees any action. A turn that failed has no answer. */
function commit(run: Run, answered?: Answer) {
  const { ports, request, conversation, reservation, news } = run;
  const messages = answered?.said ? [...news, ...answered.said] : whatRan(run);
  const body: StoredReply | undefined = answered && { heading: headingOf(run), reply: answered.reply };
  return ports.conversations.commit({
    conversation: messages && conversation,
    messages: messages ?? [],
    requestId: request.requestId,
    reply: reservation && body && { reservation, body },
  });
}

function record(run: Run) {
  const { ports, turn } = run;
  measureCost(run);
  turn.trace.messages = withoutAttachments(turn.trace.messages);
  ports.recorder.record(turn);
}

/** Answers through the outlet, or fails through it. Either way the turn is recorded. */
async function play(run: Run, outlet: Outlet) {
  const { ports, turn, request } = run;
  const { onDelta } = outlet;
  const send: Send = (delta) => {
    turn.firstTokenMs ??= ports.now() - turn.startedAt;
    onDelta?.(delta);
  };
  let answered: Answer | undefined;
  outlet.begin(headingOf(run));
  try {
    answered = await respond(run, onDelta && send);
    answered.reply.usage = turn.usage;
    if (request.signal?.aborted) throw hungUp();
    if (run.conversation || run.reservation) await commit(run, answered);
    else if (!request.user && answered.said && run.answeredCalls.length) await ports.actions.answered(turn);
  } catch (error) {
    await answered?.undo?.();
    // The caller is owed the turn's own error, and the claims hold even if this fails too.
    if (whatRan(run)) await commit(run).catch(() => {});
    const problem = request.signal?.aborted ? hungUp() : outlet.explain(error);
    outlet.fail(problem);
    measureLatency(run);
    measureFailure(run, problem);
    return record(run);
  }

  const { reply, said } = answered;
  if (onDelta && turn.firstTokenMs === undefined) send(reply);
  const redraws = outlet.end(reply);
  if (redraws) turn.measures.redraws = redraws;
  measureLatency(run);
  measureReply(run, answered);
  record(run);
  if (said && run.conversation) await summarise(run, [...run.news, ...said]);
}

function replay({ heading, reply }: StoredReply, outlet: Outlet) {
  outlet.begin(heading);
  outlet.onDelta?.(reply);
  outlet.end(reply);
}

/**
 * One turn, for production, the playground and the sandbox alike. It rejects only for what goes wrong before a
 * bundle is assigned. After that, a failure goes to the outlet.
 */
export async function runTurn(ports: Ports, request: TurnRequest, outlet: Outlet): Promise<void> {
  const { project, environment, user, idempotencyKey: key } = request;
  if (!key) return play(await assignBundle(ports, request), outlet);

  const { prompt, conversation, messages, input, facts, parameters, dryRun, signal } = request;
  const asked = { prompt, conversation, messages, input, facts, parameters, dryRun };
  const waiting = new AbortController();
  signal?.addEventListener('abort', () => waiting.abort());
  const held = await ports.conversations.reserve({ project, environment, user, key, request: asked }, waiting.signal);
  if ('stored' in held) return replay(held.stored as StoredReply, outlet);
  try {
    await play(await assignBundle(ports, request, held.reservation), outlet);
  } finally {
    await ports.conversations.release(held.reservation);
  }
}

/** What the model would be sent, or the `reply` that the customer would get without it. Calls no model, records nothing. */
export async function renderTurn(ports: Ports, request: TurnRequest): Promise<{ run: Run; reply?: string }> {
  const run = await assignBundle(ports, request);
  run.rendering = true;
  return { run, reply: (await prepare(run))?.text };
}
