import { simulatedActions } from './actions/simulated';
import { jsonWanted } from './guards/contract';
import { summarise } from './memory/summary';
import { chooseModel } from './model/table';
import { TurnModels } from './model/turn-models';
import { passThrough } from './pass-through';
import { loadPluginHooks, type PluginHooks } from './plugins/hooks';
import type { Ports, RenderPorts } from './ports';
import type { Reservation } from './ports/conversations';
import type { ReplyWriter } from './ports/reply-writer';
import { fallbackAnswer, pluginAnswer, presetAnswer, type TurnAnswer } from './stages/answer';
import { type AssignedTurn, assignBundle, metadataOf, type RenderIo, type TurnIo } from './stages/assign';
import { callModel } from './stages/call-model';
import { type CheckedInput, checkInput, requireSomethingToAnswer } from './stages/check-input';
import { checkOutput } from './stages/check-output';
import { commitAnswer, commitFailure, reserveReply } from './stages/commit';
import { gateActions, withActionTools } from './stages/gate-actions';
import { loadHistory } from './stages/load-history';
import { type RebuiltStream, rebuildStream } from './stages/rebuild-stream';
import { record } from './stages/record';
import { renderPrompt } from './stages/render-prompt';
import { retrieve } from './stages/retrieve';
import { endRound, firstRound } from './stages/rounds';
import { route } from './stages/route';
import { addLookups, weave } from './stages/weave';
import { TurnLog } from './turn/log';
import type { TurnRequest } from './turn/request';
import { layOutWoven, NO_MESSAGES } from './weave/woven';

/**
 * One turn, for production, the playground and the sandbox alike. Each stage is the file of its name in `stages/`:
 *
 *   assign bundle → check input → route → load history → retrieve → weave →
 *   call model → check output → gate actions → rebuild stream → record
 *
 * It rejects only for what goes wrong before a bundle is assigned. After that, a failure goes to the writer.
 */
export function runTurn(given: Ports, request: TurnRequest, writer: ReplyWriter): Promise<void> {
  const ports = request.dryRun ? { ...given, actions: simulatedActions() } : given;
  if (!request.idempotencyKey) return runStages(ports, request, writer);
  return reserveReply(ports.conversations, request, writer, (held) => runStages(ports, request, writer, held));
}

async function runStages(ports: Ports, request: TurnRequest, writer: ReplyWriter, reservation?: Reservation) {
  if (request.passThrough) return passThrough(ports, request, request.passThrough.model, writer, reservation);
  const turn = await assignBundle(ports, request, reservation);
  const io = { ports, log: new TurnLog(), models: new TurnModels(ports.models, request, turn.bundle.fingerprint) };
  const stream = rebuildStream(ports, turn, writer);
  const input = await checkAndRoute(io, turn);
  let answer: TurnAnswer | undefined;
  try {
    answer = await respond(io, turn, input, stream);
    await commitAnswer(io, turn, input, answer);
  } catch (error) {
    await commitFailure(io, turn, input, answer);
    return record(io, turn, input, stream.fail(error));
  }
  record(io, turn, input, stream.end(answer));
  if (answer.said && turn.conversation)
    await summarise(ports, turn, input.prompt, [...input.newMessages, ...answer.said]);
}

/** Each prompt on the route checks the input by its own rules, and may hand the turn on. Never rejects. */
async function checkAndRoute(io: RenderIo, turn: AssignedTurn): Promise<CheckedInput> {
  let input = await checkInput(io, turn, turn.bundle.prompt);
  try {
    while (input.prompt.routing_rules.length && !input.refusal && !input.failure) {
      const target = await route(io, turn, input);
      if (!target) break;
      input = await checkInput(io, turn, target, input);
    }
    return input;
  } catch (error) {
    return { ...input, failure: { error } };
  }
}

async function buildPrompt(io: RenderIo, turn: AssignedTurn, input: CheckedInput, hooks?: PluginHooks) {
  const rendered = renderPrompt(io, input);
  const history = loadHistory(io, turn, input);
  const retrieved = await retrieve(io, turn, input, rendered.scope.question);
  const woven = weave(io, turn, input, rendered, history, retrieved);
  return hooks || input.prompt.memory?.archive ? addLookups(io, turn, input, woven, hooks) : woven;
}

/** A guard or a plugin may answer before any model is called. */
async function respond(io: TurnIo, turn: AssignedTurn, input: CheckedInput, stream: RebuiltStream) {
  if (input.failure) throw input.failure.error;
  if (input.refusal) return presetAnswer(input.refusal, io.models.usage);
  requireSomethingToAnswer(turn, input);
  const hooks = input.prompt.plugins.length ? await loadPluginHooks(io, turn, input) : undefined;
  const commanded = hooks && (await hooks.command(input.scope));
  if (commanded) return pluginAnswer(io, input, commanded);
  const woven = await buildPrompt(io, turn, input, hooks);
  if (woven.pluginReply) return pluginAnswer(io, input, woven.pluginReply);

  try {
    // The model is called again with the results of the actions that Reins refused or ran, until there is a reply.
    for (let round = firstRound(turn, input, woven, hooks, stream.send); ; ) {
      const draft = await callModel(io, input, round.call);
      const output = await checkOutput(io, turn, input, woven, round.call, draft);
      const calls = output.draft.toolCalls;
      const gated = calls.length ? await gateActions(io, turn, input, round.call, calls) : undefined;
      const next = endRound(io, input, round, output, gated);
      if ('reply' in next) return next;
      round = next;
    }
  } catch (error) {
    return fallbackAnswer(io, input, error, stream.isOpenToFallback());
  }
}

/**
 * The stages before the model: what it would be sent, or the `reply` that the customer would get without it. Calls no
 * model, records nothing, and rejects with the Problem that a caller would get.
 */
export async function renderTurn(ports: RenderPorts, request: TurnRequest) {
  const turn = await assignBundle(ports, request);
  const io = { ports, log: new TurnLog() };
  const input = await checkAndRoute(io, turn);
  if (input.failure) throw input.failure.error;
  const { prompt, refusal, emojiFree } = input;
  const hooks = !refusal && prompt.plugins.length ? await loadPluginHooks(io, turn, input) : undefined;
  const woven = refusal ? undefined : await buildPrompt(io, turn, input, hooks);
  const sent = woven?.messages ?? NO_MESSAGES;
  const { verdicts, retrieved } = io.log.read();
  return {
    metadata: metadataOf(turn),
    messages: layOutWoven(sent),
    pieces: { messages: sent.messages, origins: sent.origins },
    reply: refusal ?? woven?.pluginReply,
    settings: chooseModel(prompt.model, (woven ?? input).scope),
    parameters: withActionTools(prompt, request.parameters),
    json: jsonWanted(prompt),
    emojiFree,
    retrieved,
    verdicts,
  };
}
