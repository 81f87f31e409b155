/** Takes one item out at random, each as likely as its weight. */
export function takeWeighted<Item>(items: Item[], weightOf: (item: Item) => number, random: () => number) {
  let left = random() * items.reduce((total, item) => total + weightOf(item), 0);
  const at = items.findIndex((item) => {
    left -= weightOf(item);
    return left < 0;
  });
  return items.splice(at, 1)[0];
}

/** Some of one stream's waiting turns, in a random order, and how many it has. A running canary has a stream for each arm. */
export type Stream<Turn> = { turns: Turn[]; size: number; canary?: { id: string; arm: string } };

const isCanaryArm = <Turn>({ canary }: Stream<Turn>) => canary?.arm === 'canary';

/** One turn, and for one of a canary arm, one of its live arm too: only turns of the same moments can be compared. */
function takeFrom<Turn>(stream: Stream<Turn>, streams: Stream<Turn>[]): Turn[] {
  const live =
    isCanaryArm(stream) && streams.find((other) => other !== stream && other.canary?.id === stream.canary?.id);
  return [...stream.turns.splice(0, 1), ...(live ? live.turns.splice(0, 1) : [])];
}

/**
 * Takes at least `count` turns out of the streams, if they hold so many. A stream's chance grows only with the root of
 * its size, so that a busy prompt does not use up the budget, and a canary arm counts as much as the largest.
 */
export function drawTurns<Turn>(streams: Stream<Turn>[], count: number, random: () => number): Turn[] {
  const largest = Math.max(...streams.map(({ size }) => size));
  const weightOf = (stream: Stream<Turn>) => Math.sqrt(isCanaryArm(stream) ? largest : stream.size);
  const drawn: Turn[] = [];
  while (drawn.length < count) {
    const open = streams.filter(({ turns }) => turns.length);
    const stream = takeWeighted(open, weightOf, random);
    if (!stream) break;
    drawn.push(...takeFrom(stream, streams));
  }
  return drawn;
}

/** Takes up to `count` turns out of each canary arm, each with one of its live arm. */
export const drawPairs = <Turn>(streams: Stream<Turn>[], count: number): Turn[] =>
  Array.from({ length: count }).flatMap(() =>
    streams.flatMap((stream) => (isCanaryArm(stream) && stream.turns.length ? takeFrom(stream, streams) : [])),
  );
