import { useMemo } from 'react';
import { ApiError, type Input, type Output, useApi, useStored } from '@/components/api';
import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { TypedVariables } from './values';

type SimulatedTurnInput = Omit<Input<'POST /playground/turns'>, 'messages' | 'conversation'>;
export type SimulatedTurnOutput = Output<'POST /playground/turns'>;
/** Neither, while the side is still answering. */
export type SideOutcome = {
  answer?: Omit<SimulatedTurnOutput, 'rows'> & Partial<SimulatedTurnOutput>;
  error?: ApiError;
};

/** One question, and what each side has made of it so far. */
type Exchange = { question: string; outcomes: Record<string, SideOutcome> };

type StoredOutcome = { answer?: SimulatedTurnOutput; problem?: ApiError['problem'] };
type Chat = { id: string; exchanges: { question: string; outcomes: Record<string, StoredOutcome>; askedBy: string }[] };

/** As in production, a turn that failed leaves nothing in the history. */
function historyOf(exchanges: Exchange[], side: string): ChatMessage[] {
  return exchanges.flatMap(({ question, outcomes }): ChatMessage[] => {
    const answer = outcomes[side]?.answer;
    if (!answer || answer.problem) return [];
    const { text, toolCalls } = answer;
    return [
      { role: 'user', content: question },
      { role: 'assistant', content: text, ...(toolCalls.length && { tool_calls: toolCalls }) },
      ...toolCalls.map(({ id }) => ({ role: 'tool' as const, tool_call_id: id, content: '{"ok":true}' })),
    ];
  });
}

const messagesOf = (earlier: Exchange[], side: string, question: string): ChatMessage[] => [
  ...historyOf(earlier, side),
  { role: 'user', content: question },
];

const newId = () => Math.random().toString(36).slice(2);
/** An answer that was still on its way when the page was loaded again will never come. */
const THIS_PAGE = newId();
const isPending = ({ answer, problem }: StoredOutcome) => !answer && !problem;

const exchangesOf = (chat?: Chat): Exchange[] =>
  (chat?.exchanges ?? []).map(({ question, outcomes, askedBy }) => {
    const shown = (kept: StoredOutcome): SideOutcome => ({
      answer: kept.answer,
      error: kept.problem && new ApiError(kept.problem),
    });
    const sides = Object.entries(outcomes).filter(([, kept]) => askedBy === THIS_PAGE || !isPending(kept));
    return { question, outcomes: Object.fromEntries(sides.map(([side, kept]) => [side, shown(kept)])) };
  });

/** Puts each question to every side at once. Each side keeps a history of its own, for as long as the tab is open. */
export function useChat(name: string, sides: Record<string, SimulatedTurnInput>) {
  const api = useApi();
  const { value: chat, set, update } = useStored<Chat>('chat', name);
  const exchanges = useMemo(() => exchangesOf(chat), [chat]);

  async function ask(id: string, side: string, request: SimulatedTurnInput, question: string) {
    const outcome: StoredOutcome = await api
      .call('POST /playground/turns', { ...request, conversation: id, messages: messagesOf(exchanges, side, question) })
      .then(
        (answer) => ({ answer }),
        (error: ApiError) => ({ problem: error.problem ?? { status: 500, code: 'failed', cause: error.message } }),
      );
    const settle = (exchange: Chat['exchanges'][number], index: number) =>
      index === exchanges.length ? { ...exchange, outcomes: { ...exchange.outcomes, [side]: outcome } } : exchange;
    update((now) => (now?.id === id ? { id, exchanges: now.exchanges.map(settle) } : now));
  }

  return {
    id: chat?.id,
    exchanges,
    /** What the next turn would send; with nothing typed yet, what the last one sent. */
    upcoming(side: string, typed: string, sample: string): ChatMessage[] {
      const last = exchanges.at(-1);
      return typed || !last
        ? messagesOf(exchanges, side, typed || sample)
        : messagesOf(exchanges.slice(0, -1), side, last.question);
    },
    isWaiting: Object.values(exchanges.at(-1)?.outcomes ?? {}).some(({ answer, error }) => !answer && !error),
    send(question: string) {
      const id = chat?.id ?? newId();
      const outcomes = Object.fromEntries(Object.keys(sides).map((side) => [side, {}]));
      set({ id, exchanges: [...(chat?.exchanges ?? []), { question, outcomes, askedBy: THIS_PAGE }] });
      for (const [side, request] of Object.entries(sides)) ask(id, side, request, question);
    },
    startOver: () => set(undefined),
  };
}
export type ChatState = ReturnType<typeof useChat>;

/** What stands in the boxes of the chat with this name: the variables, and the next question. */
export function useChatInputs(name: string) {
  const { value: typed = {}, set: setTyped } = useStored<TypedVariables>('chat-values', name);
  const { value: text = '', set: setText } = useStored<string>('chat-question', name);
  return { typed, setTyped, text, setText };
}
