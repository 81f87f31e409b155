import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import {
  checkContract,
  fallbackReply,
  judgeMessages,
  needsJudge,
  type Result,
  readJudgement,
  settle,
} from '@/lib/domain/contract';
import { type Message, textOf } from '@/lib/domain/conversation/message';
import type { Origin } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Contract } from '@/lib/domain/prompt/sections/output';
import { DAY_MS } from '@/lib/domain/time';
import type { Locale } from '@/lib/domain/wording';
import { askModel } from '../model/turn-models';
import type { ModelRequest } from '../ports/models';
import { note, occasionOf, type Run } from '../run';
import { showReference } from '../stages/weave';
import { preset } from '../turn/presets';
import { filterText } from './reply';

const lastGood = new LRUCache<string, string>({
  maxSize: 8_000_000,
  sizeCalculation: (text) => text.length + 100,
  ttl: DAY_MS,
});

/** "The same request" includes who asks and what came before, so that nobody gets another customer's answer. */
function requestKey({ turn, request, history, plain }: Run): string {
  const { project, environment, user, channel, input, facts, parameters, messages, trial } = request;
  const asked = [project, environment, user, channel, input, facts, parameters, messages, trial];
  return hash('sha256', JSON.stringify([turn.bundle, asked, history, plain]));
}

export const jsonWanted = ({ output_contract: contract }: Prompt): ModelRequest['json'] =>
  contract?.format === 'json' ? { schema: contract.schema?.json } : undefined;

export const describeFailures = (failures: Result[], locale: Locale) =>
  failures.map(({ message }) => message[locale]).join(locale === 'zh' ? '；' : '; ');

/** All that the model was given as true. Examples only show how to reply, and what was generated may be invented. */
function groundsOf({ knowledge, reference, turn: { trace } }: Run) {
  const textsOf = (holds: (message: Message, origin?: Origin) => boolean) =>
    trace.messages.filter((message, at) => holds(message, trace.origins[at])).map(textOf);
  const offered = showReference(reference.map(textOf));
  const facts = [
    ...reference.filter(({ source }) => source === 'retrieved').map(textOf),
    ...textsOf(
      ({ role, content }, origin) =>
        role === 'tool' || origin === 'summary' || (origin === 'reference' && content !== offered),
    ),
  ];
  return {
    knowledge: [...knowledge, ...facts.map((output) => ({ input: '', output }))],
    instructions: textsOf((_, origin) => origin === 'prompt' || origin === 'caller' || origin === 'context'),
  };
}

/** The reply as the contract would send it, and what is wrong with it. No failures means that it passed. */
export async function judgeReply(run: Run, contract: Contract, reply: string) {
  const { text, results } = checkContract(contract, reply, run.scope);
  if (text !== reply && contract.format !== 'json') note(run, 'contract', 'change', 'truncated');
  if (needsJudge(contract, results)) {
    const exchange = { question: run.turn.trace.question, reply: text, ...groundsOf(run) };
    results.push(
      ...readJudgement(contract, await askModel(run, contract.judge?.model, judgeMessages(contract, exchange))),
    );
  }
  const { passed, failures } = settle(contract, results);
  if (!passed) return { text, failures };
  const missing = describeFailures(failures, 'en') || undefined;
  note(run, 'contract', 'pass', missing && 'within_score', missing);
  if (contract.fallback?.last_good) lastGood.set(requestKey(run), text);
  return { text, failures: [] };
}

/** What the customer gets instead of a reply that still fails: nothing if it is sent anyway, and a Problem if blocked. */
export async function remedy(
  run: Run,
  contract: Contract,
  reply: string,
  failures: Result[],
): Promise<string | undefined> {
  const reason = describeFailures(failures, 'en');
  if (contract.alerts) {
    note(run, 'contract', 'change', 'alert', reason);
    run.ports.actions.alert(occasionOf(run), { checks: failures.map(({ check }) => check) });
  }
  if (contract.finally === 'send') return;

  const { question } = run.turn.trace;
  const earlier = contract.fallback?.last_good ? lastGood.get(requestKey(run)) : undefined;
  const instead = fallbackReply(contract, { question, reply, scope: run.scope, lastGood: earlier });
  if (contract.finally === 'review') {
    await run.ports.actions.holdReply(occasionOf(run), {
      reply,
      why: { en: reason, zh: describeFailures(failures, 'zh') },
    });
    note(run, 'contract', 'refuse', 'held_for_review', reason);
    return filterText(run, instead ?? preset(run, 'underReview'));
  }
  if (contract.finally === 'fallback' && instead !== undefined) {
    note(run, 'contract', 'refuse', instead === earlier ? 'last_good_reply' : 'fallback_reply', reason);
    return filterText(run, instead);
  }
  note(run, 'contract', 'refuse', 'blocked', reason);
  // Only the kinds of check: their messages quote what must not get out. Not a 5xx, which clients retry unasked.
  const checks = [...new Set(failures.map(({ check }) => check))].join(', ');
  throw new Problem(422, 'contract_failed', {
    cause: {
      en: `The model's reply broke the prompt's output contract (${checks}), and was blocked.`,
      zh: `模型的回复不符合提示词的输出约定（${checks}），已被拦截。`,
    },
    fix: { en: "The turn's trace has the reply and the reasons.", zh: '可在该轮对话的追踪记录中查看回复和原因。' },
  });
}
