import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { ApiError, type Output, useApi } from '../api';
import { useMessages } from '../i18n';
import { toast } from '../ui';
import type { ShownTurn } from './exchange-view';
import { judgeMessages } from './messages';

export type Answer = 'yes' | 'no' | 'skip';

/** The turn that is shown, and those that are loaded behind it. */
const AHEAD = 3;
const MOST_UNSENT = 50;
const WHEN_EMPTY_MS = 5000;

type Queue = {
  number?: number;
  sentence?: string;
  turns: ShownTurn[];
  answered: { turn: ShownTurn; answer: Answer }[];
  agreement?: Output<'PUT /judge/ratios/{id}/labels/{requestId}'>['agreement'];
  error?: Error;
  isEmpty?: boolean;
};

/** One person's turns. An answer shows the next at once, and calls go out one after another, so an undo follows its label. */
export function useQueue(id: string) {
  const t = useMessages(judgeMessages);
  const api = useApi();
  const queries = useQueryClient();
  const [queue, setQueue] = useState<Queue>({ turns: [], answered: [] });
  // Two keys may be pressed between renders.
  const latest = useRef(queue);
  const calls = useRef<Promise<unknown>>(Promise.resolve());

  function update(change: Partial<Queue>) {
    latest.current = { ...latest.current, ...change };
    setQueue(latest.current);
  }
  function inOrder(call: () => Promise<void>) {
    calls.current = calls.current.then(call);
  }

  async function refill() {
    const before = latest.current;
    if (before.turns.length >= AHEAD) return;
    // Answers that are still on their way are before this person too.
    const except = [...before.turns, ...before.answered.slice(-MOST_UNSENT).map(({ turn }) => turn)].map(
      (turn) => turn.requestId,
    );
    try {
      const count = AHEAD - before.turns.length;
      const { items, number, sentence } = await api.call('POST /judge/ratios/{id}/queue', { id, count, except });
      if (before.number !== undefined && number !== before.number) {
        toast(t.reworded);
        update({ turns: [], answered: [], agreement: undefined });
        void queries.invalidateQueries();
      }
      const turns = [...latest.current.turns, ...items];
      update({ number, sentence, turns, isEmpty: items.length === 0, error: undefined });
    } catch (error) {
      update({ error: error as Error });
    }
  }

  function send(turn: ShownTurn, answer: Answer | 'none') {
    const label = { id, number: latest.current.number, requestId: turn.requestId, answer };
    inOrder(async () => {
      try {
        update(await api.call('PUT /judge/ratios/{id}/labels/{requestId}', label));
      } catch (error) {
        toast.error((error as Error).message);
        const isRefused = error instanceof ApiError && [404, 409, 422].includes(error.problem.status);
        const { turns, answered } = latest.current;
        const others = turns.filter((other) => other !== turn);
        // What may be saved on another try comes back.
        update({
          turns: isRefused ? others : [turn, ...others],
          answered: answered.filter((one) => one.turn !== turn),
        });
      }
      await refill();
    });
  }

  const load = useEffectEvent(() => inOrder(refill));
  const isOut = queue.turns.length === 0;
  useEffect(() => {
    if (!isOut) return;
    load();
    const timer = setInterval(load, WHEN_EMPTY_MS);
    return () => clearInterval(timer);
  }, [isOut]);
  // The ratio's page shows the last labels too.
  useEffect(() => () => void calls.current.then(() => queries.invalidateQueries()), [queries]);

  return {
    ...queue,
    retry: () => inOrder(refill),
    answer(answer: Answer) {
      const [turn, ...turns] = latest.current.turns;
      if (!turn) return;
      update({ turns, answered: [...latest.current.answered, { turn, answer }] });
      send(turn, answer);
    },
    undo() {
      const { turns, answered } = latest.current;
      const last = answered.at(-1);
      if (!last) return;
      update({ turns: [last.turn, ...turns], answered: answered.slice(0, -1) });
      send(last.turn, 'none');
    },
  };
}
