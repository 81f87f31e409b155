import {
  type ContractResult,
  checkContract,
  judgeMessages,
  needsJudge,
  readJudgement,
  scoreContract,
  Truncator,
} from '@/lib/domain/contract';
import { type ChatMessage, type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import type { Origin, Verdict } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Contract } from '@/lib/domain/prompt/sections/output';
import type { Locale } from '@/lib/domain/wording';
import type { ModelRequest } from '../ports/models';
import type { TurnScope } from '../turn/dialogue';
import type { VerdictLog } from '../turn/log';
import type { Values } from '../turn/request';
import { type ShownRow, showReference } from '../weave/shown-rows';
import type { WovenMessages } from '../weave/woven';
import type { StreamFilter } from './types';

const TRUNCATED: Verdict = { guard: 'contract', outcome: 'change', reason: 'truncated' };

export const jsonWanted = ({ output_contract: contract }: Prompt): ModelRequest['json'] =>
  contract?.format === 'json' ? { schema: contract.schema?.json } : undefined;

/** By its contract, or because the prompt or the caller asks the model for JSON. */
export function repliesInJson(prompt: Prompt, parameters: Values): boolean {
  const asked = prompt.model.parameters?.response_format ?? parameters.response_format;
  return prompt.output_contract?.format === 'json' || /^json/.test(String((asked as { type?: unknown } | null)?.type));
}

export const describeFailures = (failures: ContractResult[], locale: Locale) =>
  failures.map(({ message }) => message[locale]).join(locale === 'zh' ? '；' : '; ');

export function truncateStream(contract?: Contract): StreamFilter | undefined {
  if (!contract?.truncate_on_overflow || !contract.max_length) return;
  const filter = new Truncator(contract.max_length);
  return { filter, verdict: () => (filter.found ? TRUNCATED : undefined) };
}

/** All that the model was given as true. Examples only show how to reply, and what was generated may be invented. */
export function groundsOf({ messages, origins }: WovenMessages, knowledge: ShownRow[], reference: SourcedMessage[]) {
  const textsOf = (holds: (message: ChatMessage, origin?: Origin) => boolean) =>
    messages.filter((message, at) => holds(message, origins[at])).map(textOf);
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

/** The contract's model judge, and what it may take as true. Neither is called unless the contract needs them. */
type Judge = { ask(messages: ChatMessage[]): Promise<string | undefined>; grounds(): ReturnType<typeof groundsOf> };

/** The reply as the contract would send it, and what is wrong with it. No failures means that it passed. */
export async function judgeReply(contract: Contract, reply: string, scope: TurnScope, judge: Judge, log: VerdictLog) {
  const { text, results } = checkContract(contract, reply, scope);
  if (text !== reply && contract.format !== 'json') log.addVerdict(TRUNCATED);
  if (needsJudge(contract, results)) {
    const exchange = { question: scope.question, reply: text, ...judge.grounds() };
    results.push(...readJudgement(contract, await judge.ask(judgeMessages(contract, exchange))));
  }
  const { passed, failures } = scoreContract(contract, results);
  if (!passed) return { text, failures };
  const missing = describeFailures(failures, 'en') || undefined;
  log.addVerdict({ guard: 'contract', outcome: 'pass', reason: missing && 'within_score', detail: missing });
  return { text, failures: [] };
}

/** Only the kinds of check: their messages quote what must not get out. Not a 5xx, which clients retry unasked. */
export function contractFailed(failures: ContractResult[]): Problem {
  const checks = [...new Set(failures.map(({ check }) => check))].join(', ');
  return new Problem(422, 'contract_failed', {
    cause: {
      en: `The model's reply broke the prompt's output contract (${checks}), and was blocked.`,
      zh: `模型的回复不符合提示词的输出约定（${checks}），已被拦截。`,
    },
    fix: { en: "The turn's trace has the reply and the reasons.", zh: '可在该轮对话的追踪记录中查看回复和原因。' },
  });
}
