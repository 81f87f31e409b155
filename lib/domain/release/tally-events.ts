import type { EventTally } from './backstop';
import { contingencyCellsOf, countArms, type Outcomes, sumOutcomes } from './blocks';
import { feedbackOutcomes, isSlow, ratioOutcomes, type SeenTurn } from './outcomes';
import { sharesOf, type Watch } from './watch';

/** `refused` is that the customer got a guard's preset reply, and no model was asked. */
export type CheckedTurn = SeenTurn & { refused: boolean };

type BackstopCustomer = { canary: boolean; draw: number; conversations: CheckedTurn[][] };

/** Counts the customers who met each event. What is missing counts only in conversations that began by `settledBy`. */
export function tallyEvents(customers: BackstopCustomer[], watch: Watch, settledBy: number): EventTally {
  const ratios = sharesOf(watch);
  const awaited = ratios.filter(({ kind, worse }) => kind === 'event' && worse === 'down');
  const others = ratios.filter((ratio) => !awaited.includes(ratio));
  const heedsContract = watch.ranges.contractFailure?.intended !== 'up';
  const any = (conversations: SeenTurn[][], name: string) =>
    Number(conversations.some((turns) => feedbackOutcomes(turns)[name]));

  function ofAll({ conversations, draw }: BackstopCustomer): Outcomes {
    const turns = conversations.flat();
    const mostly = (holds: (turn: CheckedTurn) => unknown) => Number(2 * turns.filter(holds).length > turns.length);
    return Object.assign(ratioOutcomes(others, turns, draw), {
      slow: Number(isSlow(turns, watch.slowMs)),
      failing: mostly(({ measures }) => measures.error?.count),
      blocked: mostly(({ refused, measures }) => refused || (heedsContract && measures.contractFailure?.count)),
      thumbsDown: any(conversations, 'thumbsDown'),
    });
  }
  const ofSettled = ({ conversations, draw }: BackstopCustomer): Outcomes => ({
    ...ratioOutcomes(awaited, conversations.flat(), draw),
    incomplete: any(conversations, 'incomplete'),
  });
  const settled = customers.flatMap((customer) => {
    const conversations = customer.conversations.filter(([first]) => (first?.startedAt ?? 0) <= settledBy);
    return conversations.length ? { ...customer, conversations } : [];
  });
  return { ...tally(customers, ofAll), ...tally(settled, ofSettled) };
}

function tally(customers: BackstopCustomer[], outcomesOf: (customer: BackstopCustomer) => Outcomes): EventTally {
  const block = { units: countArms(customers), totals: sumOutcomes(customers, outcomesOf) };
  return Object.fromEntries(Object.keys(block.totals).map((key) => [key, contingencyCellsOf([block], key)[0]]));
}
