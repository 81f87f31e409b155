// Nothing can be presumed of an own ratio: it may be rare or common, sampled, or reported late. So it is held against
// its own past, whose chance counts too, and every recent moment is tried as the one at which it moved.
import { ratioIn } from '../metrics/tally';
import { floorTo, type RollupRange } from '../ratio/rollups';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { DAY_MS, HOUR_MS, MINUTE_MS, WEEK_MS } from '../time';
import {
  beyondChance,
  FEWEST_TURNS,
  type PromptObservations,
  per,
  type Reading,
  repeated,
  type Watch,
  Z,
} from './observations';

/** A window grows past 6 hours, and "usual" past a day, only while it has fewer samples than this. */
const AMPLE = 1000;
const FEWEST_JUDGED = 10;
const LEAST_DELAY_MS = 10 * MINUTE_MS;
/** The log-likelihood ratios that are proof in a single look: of a move, and of a stated limit passed. */
const PROOF = { moved: 3.4, stated: Z ** 2 / 2 };
/** Above 1, since windows also slide. */
const PER_LOOK = 1.5;

/** A week in about 70 steps: the older, the longer. */
export function rangesOfSteps(now: number): RollupRange[] {
  const [week, hours] = [floorTo(now - WEEK_MS, 360), floorTo(now - 6 * HOUR_MS, 360)];
  const [hour, minutes] = [floorTo(now - HOUR_MS, 60), floorTo(now - 5 * MINUTE_MS, 5)];
  return [
    { minutes: 360, from: week, to: hours },
    { minutes: 60, from: hours, to: hour },
    { minutes: 5, from: hour, to: minutes },
    { minutes: 1, from: minutes, to: now + 1 },
  ];
}

type Window = Reading & { start: number; before: Reading };
type Side = { stated: boolean; falling: boolean };

/** How much likelier the reading is at its own share than at this one, as a logarithm. */
function surprise({ value, total }: Reading, share: number) {
  const term = (seen: number, expected: number) => (seen > 0 ? seen * Math.log(seen / expected) : 0);
  return total * (term(value, share) + term(1 - value, 1 - share));
}

/** A window that is a small part of the day is one look among many, and needs more proof. */
function isProven(window: Window, limit: number, { stated, falling }: Side) {
  const { before } = window;
  const total = window.total + before.total;
  const pooled = (window.value * window.total + before.value * before.total) / total;
  const evidence = stated ? surprise(window, limit) : surprise(window, pooled) + surprise(before, pooled);
  return (
    (falling || repeated(window)) &&
    evidence > PROOF[stated ? 'stated' : 'moved'] + PER_LOOK * Math.log(total / window.total)
  );
}

/** A turn counts as without its event until the report comes, so the last turns can prove a rise, but not a fall. */
const unsettledMs = ({ id, kind }: KnownRatio, { delays }: PromptObservations, { falling }: Side) =>
  kind === 'event' && falling ? Math.max(LEAST_DELAY_MS, delays?.get(id) ?? 0) : 0;

function stepsOf({ id, kind }: KnownRatio, { steps = [] }: PromptObservations, until: number) {
  const measured = steps
    .map((step) => ({ start: step.start, end: step.end, ...ratioIn(step, id) }))
    .filter(({ total, end }) => total > 0 && end <= until);
  if (kind !== 'event') return measured;
  // Before the app began to report it, an event only seemed not to happen. The step in which it began is part of both.
  const first = measured.findIndex(({ count }) => count > 0);
  return first < 0 ? [] : measured.slice(first && first + 1);
}

/** The latest turns, back to each step in turn, with what was usual before them. Shortest first. */
function windowsOf(ratio: KnownRatio, watched: PromptObservations, side: Side, now: number): Window[] {
  const unsettled = unsettledMs(ratio, watched, side);
  const counted = (side.falling && watched.uncountedFrom) || Infinity;
  const steps = stepsOf(ratio, watched, Math.min(counted, unsettled ? now - unsettled : Infinity)).reverse();
  const ageOf = ({ end }: { end: number }) => now - unsettled - end;
  const isSparse = ratio.kind !== 'words' && ratio.kind !== 'when';
  if (!steps[0] || ageOf(steps[0]) > (isSparse ? 6 * HOUR_MS : 30 * MINUTE_MS)) return [];

  const windows: Window[] = [];
  // A range is about what customers met, and a move about what the model wrote.
  const part = side.stated ? 'count' : 'countBeforeGuards';
  const [inside, before] = [
    { sum: 0, met: 0, total: 0 },
    { sum: 0, total: 0, next: 0 },
  ];
  for (const [at, step] of steps.entries()) {
    if (ageOf(step) > (inside.total < AMPLE ? DAY_MS : 6 * HOUR_MS)) break;
    for (let older = steps[before.next]; older; older = steps[++before.next]) {
      if (before.next > at && step.start - older.end >= DAY_MS && before.total - step.total >= AMPLE) break;
      before.sum += older[part];
      before.total += older.total;
    }
    before.sum -= step[part];
    before.total -= step.total;
    inside.sum += step[part];
    inside.met += step.count;
    inside.total += step.total;
    const met = inside.met / inside.total;
    windows.push({ ...per(inside.sum, inside.total), met, start: step.start, before: per(before.sum, before.total) });
  }
  return windows;
}

function watchOf(
  ratio: KnownRatio,
  side: Side,
  limitOf: (usual: number | null, change: number) => number | undefined,
): Watch {
  const { id: rule } = ratio;
  const fewest = ratio.kind === 'judge' ? FEWEST_JUDGED : FEWEST_TURNS;
  return {
    rule,
    ...side,
    breach(watched, threshold, now, fixed) {
      if ((fixed ?? limitOf(0.5, threshold)) === undefined) return;
      const frozen = watched.firing.get(rule);
      // A window that still holds the last incident would tell it again.
      const since = frozen === undefined ? (watched.recovered?.get(rule) ?? 0) : 0;
      const windows = windowsOf(ratio, watched, side, now).filter(
        ({ start, total }) => start >= since && total >= fewest,
      );
      for (const [at, window] of windows.entries()) {
        const { before, start, ...reading } = window;
        const usual = frozen === undefined ? (before.total >= fewest ? before.value : null) : frozen;
        const limit = fixed ?? limitOf(usual, threshold);
        if (limit === undefined) continue;
        const isPast = ({ value }: Reading) => (side.falling ? value < limit : value > limit);
        if (!isPast(window) || (frozen === undefined && !isProven(window, limit, side))) continue;
        // A few good turns end nothing: a rare ratio has those all the time.
        if (windows.slice(0, at).some((later) => !isPast(later) && beyondChance(later, window.value))) return;
        const minutes = Math.max(1, Math.round((now - start) / MINUTE_MS));
        const unsettled = Math.round(unsettledMs(ratio, watched, side) / MINUTE_MS) || undefined;
        return { rule, ...reading, limit, usual, minutes, stated: side.stated, unsettled };
      }
    },
    latest(watched, now) {
      const windows = windowsOf(ratio, watched, side, now);
      return (windows.find(({ total }) => total >= fewest) ?? windows[0])?.value;
    },
  };
}

export function ownWatches(ratio: KnownRatio, prompt: PromptObservations['prompt']): Watch[] {
  const { min, max, intended } = prompt?.ratios?.[ratio.id] ?? {};
  const falling = ratio.worse === 'down';
  function movedPast(usual: number | null, change: number) {
    if (usual === null || !ratio.alert || intended === ratio.worse) return;
    if (!falling) return Math.max(usual, max ?? 0) + change;
    // A conversion of 4% can never lose 5 points.
    const floor = Math.min(usual, min ?? 1);
    return Math.max(floor - change, floor / 2);
  }
  return [
    watchOf(ratio, { stated: true, falling: false }, () => max),
    watchOf(ratio, { stated: true, falling: true }, () => min),
    watchOf(ratio, { stated: false, falling }, movedPast),
  ];
}
