'use client';

import { useState } from 'react';
import { type Input, type Output, useApi } from '@/components/api';
import type { Message } from '@/lib/domain/conversation/message';

export type Trial = Omit<Input<'POST /playground/turns'>, 'messages' | 'conversation'>;
export type Answer = Output<'POST /playground/turns'>;
export type Outcome = { answer?: Answer; error?: Error };

/** One question, and what each side has made of it so far. */
export type Exchange = { question: string; outcomes: Record<string, Outcome | undefined> };

/** As in production, a turn that failed leaves nothing in the history. */
function historyOf(exchanges: Exchange[], side: string): Message[] {
  return exchanges.flatMap(({ question, outcomes }): Message[] => {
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

const messagesOf = (earlier: Exchange[], side: string, question: string): Message[] => [
  ...historyOf(earlier, side),
  { role: 'user', content: question },
];

const fresh = () => ({ id: Math.random().toString(36).slice(2), exchanges: [] as Exchange[] });

/** Puts each question to every side at once. Each side keeps a history of its own. */
export function useChat(sides: Record<string, Trial>) {
  const api = useApi();
  const [chat, setChat] = useState(fresh);
  const { id, exchanges } = chat;

  async function ask(side: string, trial: Trial, question: string) {
    const outcome: Outcome = await api
      .call('POST /playground/turns', {
        ...trial,
        conversation: id,
        messages: messagesOf(exchanges, side, question),
      })
      .then(
        (answer) => ({ answer }),
        (error) => ({ error }),
      );
    const settle = (exchange: Exchange, index: number) =>
      index === exchanges.length ? { ...exchange, outcomes: { ...exchange.outcomes, [side]: outcome } } : exchange;
    setChat((now) => (now.id === id ? { id, exchanges: now.exchanges.map(settle) } : now));
  }

  return {
    id,
    exchanges,
    /** What the next turn would send; with nothing typed yet, what the last one sent. */
    upcoming(side: string, typed: string, sample: string): Message[] {
      const last = exchanges.at(-1);
      return typed || !last
        ? messagesOf(exchanges, side, typed || sample)
        : messagesOf(exchanges.slice(0, -1), side, last.question);
    },
    isWaiting: Object.values(exchanges.at(-1)?.outcomes ?? {}).includes(undefined),
    send(question: string) {
      const outcomes = Object.fromEntries(Object.keys(sides).map((side) => [side, undefined]));
      setChat({ id, exchanges: [...exchanges, { question, outcomes }] });
      for (const [side, trial] of Object.entries(sides)) ask(side, trial, question);
    },
    startOver: () => setChat(fresh()),
  };
}
export type ChatState = ReturnType<typeof useChat>;
