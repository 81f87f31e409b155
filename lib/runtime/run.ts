import type { Bundle } from '@/lib/domain/bundle/bundle';
import { lengthOf } from '@/lib/domain/contract/truncate';
import { type Message, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import type { Turn, Verdict } from '@/lib/domain/conversation/turn';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Prohibited } from '@/lib/domain/prompt/sections/safety';
import type { HookContext, PluginHooks } from './plugins/hooks';
import type { Ports } from './ports';
import type { Occasion } from './ports/actions';
import type { Served } from './ports/bundles';
import type { Conversation, Reservation } from './ports/conversations';
import type { TurnRequest, Values } from './turn/request';
import type { ShownRow } from './weave/shown-rows';

/** What templates and conditions can read. */
export type Scope = { input: Values; facts: Values; user: Values; context: Values; question: string; length: number };

/** A turn in progress. Each step reads what the earlier ones left here, and says in `turn` what it did. */
export type Run = {
  ports: Ports;
  request: TurnRequest;
  bundle: Bundle;
  /** The prompt that answers, which routing may change. */
  prompt: Prompt;
  /** Every prompt on the way to it. The safety constraints of each apply. */
  prompts: Prompt[];
  /** Their words that no reply may hold. */
  outputLists: Prohibited[];
  conversation?: Conversation;
  reservation?: Reservation;
  scope: Scope;
  /** What was really said before this turn, and in it. */
  history: Message[];
  news: Message[];
  /** This turn's calls that Reins refused or ran, and their results. */
  answeredCalls: Message[];
  /** What was kept out of the history, and is shown for this turn alone. */
  reference: SourcedMessage[];
  /** True where this conversation may not use emoji. */
  plain: boolean;
  knowledge: ShownRow[];
  /** Where the standing instructions end among the trace's messages, and where the customer's words begin. */
  dialogueAt: number;
  questionAt: number;
  hooks?: PluginHooks;
  /** Why no model could write the reply, as opposed to a guard refusing it. */
  modelFailure?: unknown;
  /** The caller asked for a stream, even if a guard holds it back. */
  streams: boolean;
  /** Only the messages are wanted, and no model may be called. */
  rendering: boolean;
  turn: Turn;
};

type Start = { served: Served; startedAt: number; conversation?: Conversation; reservation?: Reservation };

export function startRun(ports: Ports, request: TurnRequest, start: Start): Run {
  const { bundle, release, arm, canary } = start.served;
  const { input, facts, user } = request;
  const turn: Turn = {
    requestId: request.requestId,
    startedAt: start.startedAt,
    project: request.project,
    environment: request.environment,
    prompt: request.prompt,
    bundle: bundle.fingerprint,
    release,
    arm,
    canary: request.dryRun ? undefined : canary,
    key: request.key,
    user,
    conversation: request.conversation,
    channel: request.channel,
    scenario: request.scenario,
    latencyMs: 0,
    measures: {},
    trace: {
      question: '',
      reply: '',
      input,
      facts,
      messages: [],
      origins: [],
      retrieved: [],
      verdicts: [],
      attempts: [],
      lock: bundle.lock,
    },
  };
  return {
    ports,
    request,
    bundle,
    prompt: bundle.prompt,
    prompts: [],
    outputLists: [],
    conversation: start.conversation,
    reservation: start.reservation,
    scope: {
      input: input ?? {},
      facts: facts ?? {},
      user: user ? { id: user } : {},
      context: {},
      question: '',
      length: 0,
    },
    history: [],
    news: [],
    answeredCalls: [],
    reference: [],
    plain: false,
    knowledge: [],
    dialogueAt: 0,
    questionAt: 0,
    streams: false,
    rendering: false,
    turn,
  };
}

export function note(run: Run, guard: string, outcome: Verdict['outcome'], reason?: string, detail?: string) {
  run.turn.trace.verdicts.push({ guard, outcome, reason, detail });
}

export function setQuestion({ turn, scope }: Run, question: string) {
  turn.trace.question = question;
  scope.question = question;
  scope.length = lengthOf(question);
}

/** The customer's latest words, which may be several messages in a row. */
export function questionIn(messages: Message[]): string {
  const end = messages.findLastIndex(({ role }) => role === 'user') + 1;
  return messages.slice(startOfQuestion(messages), end).map(textOf).join('\n');
}

/** Where the customer's latest words begin: past the end if there are none. */
export function startOfQuestion(messages: Message[]): number {
  let start = messages.findLastIndex(({ role }) => role === 'user');
  if (start < 0) return messages.length;
  while (messages[start - 1]?.role === 'user') start--;
  return start;
}

export function occasionOf({ turn, request, conversation, reservation, history, news }: Run): Occasion {
  const { project, environment, prompt, bundle, requestId, user, trace } = turn;
  const hasClaims = conversation && !request.trial && !request.dryRun;
  const said = { question: trace.question, dialogue: hasClaims ? [] : [...history, ...news] };
  return { project, environment, prompt, bundle, requestId, user, conversation, reservation, ...said };
}

/** What the action gates and the plugins are told about the turn. */
export function hookContextOf(run: Run): HookContext {
  const { ports, prompt, bundle, scope, turn } = run;
  return { ports, prompt, bundle, scope, occasion: occasionOf(run), verdicts: turn.trace.verdicts };
}
