import type { Comparison } from './comparison';
import { exampleOf, groupByQuestion } from './examples';
import { differencesOf, hasSameSubject, type Statement, statementsIn } from './figure-subjects';
import { type Figure, figuresIn, isSameValue } from './figures';
import type { ChangedFigure, Edits, Finding } from './finding';

const MOST_FIGURES = 20;

/** Of the replies to one question on each side, how many are read. */
const MOST_REPLIES = 30;

/** Two replies to one question, and the figure in each. */
type Sighting = { live: number; candidate: number; from: Statement; to: Statement };

/** One value that became another, with all the replies that show it. */
export type FigureChange = Pick<ChangedFigure, 'from' | 'to' | 'subject'> & { sightings: [Sighting, ...Sighting[]] };

function sightingsInPairs({ liveTotal }: Comparison, texts: string[]): Sighting[] {
  return texts.slice(0, liveTotal).flatMap((text, live) => {
    const [candidate, other = ''] = [live + liveTotal, texts[live + liveTotal]];
    const before = text === other ? [] : statementsIn(text);
    const differences = before.length ? differencesOf(before, statementsIn(other)) : [];
    return differences.map(([from, to]) => ({ live, candidate, from, to }));
  });
}

/** Where both sides were asked one question, and each side always gave its own figure. */
function sightingsByQuestion(comparison: Comparison, texts: string[]): Sighting[] {
  return [...groupByQuestion(comparison).replies.values()].flatMap((replies) => {
    const sides = [false, true].map((isCandidate) =>
      replies.filter((reply) => reply >= comparison.liveTotal === isCandidate),
    );
    if (sides.some((side) => !side.length)) return [];
    const [before = [], after = []] = sides.map((side) =>
      side
        .filter((_, at) => at % Math.ceil(side.length / MOST_REPLIES) === 0)
        .map((reply) => ({ reply, statements: statementsIn(texts[reply] ?? '') }))
        .filter(({ statements }) => statements.length),
    );
    const holds = (side: typeof before, own: Statement, other: Statement) => {
      const gives = (statements: Statement[], figure: Statement) => statements.some((one) => isSameValue(one, figure));
      const speaking = side.filter(({ statements }) =>
        statements.some((one) => hasSameSubject(one, own) || (one.kind === other.kind && isSameValue(one, other))),
      );
      return speaking.filter(({ statements }) => gives(statements, own)).length >= 0.9 * speaking.length;
    };
    return Array.from({ length: Math.max(before.length, after.length) }).flatMap((_, at) => {
      const [live, candidate] = [before[at % before.length], after[at % after.length]];
      if (!live || !candidate) return [];
      return differencesOf(live.statements, candidate.statements)
        .filter(([from, to]) => holds(before, from, to) && holds(after, to, from))
        .map(([from, to]) => ({ live: live.reply, candidate: candidate.reply, from, to }));
    });
  });
}

/** Those that most replies show come first. */
export function changedFigures(comparison: Comparison, texts: string[]): FigureChange[] {
  const changes = new Map<string, FigureChange[]>();
  const textOf = (reply: number, { start, end }: Figure) => texts[reply]?.slice(start, end) ?? '';
  for (const sighting of (comparison.partnerOf ? sightingsInPairs : sightingsByQuestion)(comparison, texts)) {
    const { live, candidate, from, to } = sighting;
    const key = `${from.kind} ${from.value} ${to.value}`;
    const alike = changes.get(key) ?? [];
    // Two prices may both go from 12 to 18, but one price may be named in two ways.
    const known = alike.find(
      ({ sightings: [first] }, at) => at >= MOST_FIGURES || differencesOf([first.from], [to]).length,
    );
    const [short = '', long = ''] = [from.subject, to.subject].sort((a, b) => a.length - b.length);
    const subject = short.length > 2 ? short : long;
    if (!known) alike.push({ from: textOf(live, from), to: textOf(candidate, to), subject, sightings: [sighting] });
    else if (known.sightings.at(-1)?.live !== live || known.sightings.at(-1)?.candidate !== candidate)
      known.sightings.push(sighting);
    changes.set(key, alike);
  }
  // One customer's figure may be their own, such as the total of their order.
  const isShared = ({ sightings }: FigureChange, side: 'live' | 'candidate') =>
    new Set(sightings.map((one) => comparison.samples[one[side]]?.customer || one[side])).size > 1;
  return [...changes.values()]
    .flat()
    .filter((change) => comparison.partnerOf || (isShared(change, 'live') && isShared(change, 'candidate')))
    .sort((a, b) => b.sightings.length - a.sightings.length);
}

/** Whether the edits bring in the new value, or take out the old one and bring no other in its place. */
function explainerOf({ added, removed }: Edits): (sighting: Sighting) => boolean {
  const keyOf = (figure: Figure) => `${figure.kind} ${figure.value}`;
  const net = new Map<string, { figure: Figure; count: number }>();
  for (const [texts, count] of [
    [added, 1],
    [removed, -1],
  ] as const) {
    for (const text of texts)
      for (const figure of figuresIn(text, 1000))
        net.set(keyOf(figure), { figure, count: count + (net.get(keyOf(figure))?.count ?? 0) });
  }
  const moved = [...net.values()].filter(({ count }) => count);
  const kindsAdded = new Set(moved.flatMap(({ figure, count }) => (count > 0 ? figure.kind : [])));
  const dates = moved.filter(({ figure }) => figure.value.length === 3).slice(0, 5000);
  const movesOf = (wanted: Figure) =>
    [
      net.get(keyOf(wanted)),
      net.get(` ${wanted.amount},${wanted.amount}`),
      ...(wanted.value.length === 3 ? dates : []),
    ].flatMap((move) => (move && isSameValue(move.figure, wanted) ? move : []));
  return ({ from, to }) =>
    movesOf(to).some(({ count }) => count > 0) ||
    movesOf(from).some(({ figure, count }) => count < 0 && !kindsAdded.has(figure.kind));
}

export function figureFinding(comparison: Comparison, changes: FigureChange[], edits?: Edits) {
  if (!changes.length) return;
  const explains = edits && explainerOf(edits);
  const all = changes
    .map(
      ({ sightings, ...change }): ChangedFigure => ({
        ...change,
        pairs: sightings.length,
        ...(explains && { explained: explains(sightings[0]) }),
        examples: sightings.slice(0, 3).map(({ live, candidate }) => exampleOf(comparison, [live, candidate])),
      }),
    )
    .sort((a, b) => Number(a.explained ?? 0) - Number(b.explained ?? 0));
  const figures = all.slice(0, MOST_FIGURES);
  const count = (side: 'live' | 'candidate') =>
    new Set(changes.flatMap(({ sightings }) => sightings.map((one) => one[side]))).size;
  const examples = [
    ...new Map(figures.flatMap(({ examples: [first] }) => (first ? [[first.live, first]] : []))).values(),
  ];
  const finding: Finding = {
    kind: 'figure',
    figures,
    ...(all.length > figures.length && { omitted: all.length - figures.length }),
    live: count('live'),
    candidate: count('candidate'),
    liveTotal: comparison.liveTotal,
    candidateTotal: comparison.candidateTotal,
    examples: examples.slice(0, 3),
  };
  return { finding, mostPairs: changes[0]?.sightings.length ?? 0 };
}
