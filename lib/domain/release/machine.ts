import { Problem } from '../problem';
import { STATE_NAMES, type State } from './state';

/** What the state machine knows of a release. */
export type Stage = {
  id: string;
  number: number;
  state: State;
  percent: number;
  paused: boolean;
  baselineId: string | null;
  /** It holds something withdrawn or vetoed. */
  barred: boolean;
};

export type Command =
  /** Without a first percentage, it goes straight to live. */
  | { type: 'start'; percent?: number; replace: boolean }
  | { type: 'percent'; percent: number }
  | { type: 'pause' | 'resume' | 'promote' | 'rollback' | 'close' };

export type Event =
  'started' | 'percent_set' | 'paused' | 'resumed' | 'promoted' | 'superseded' | 'rolled_back' | 'restored' | 'closed';

export type Move = { event: Event; before: Stage; after: Stage };

const move = (event: Event, before: Stage, change: Partial<Stage>): Move => ({
  event,
  before,
  after: { ...before, ...change },
});
const end = (release: Stage, state: 'superseded' | 'rolled_back' | 'closed') =>
  move(state, release, { state, percent: 0, paused: false });
const LIVE = { state: 'live', percent: 100, paused: false } as const;

export function requireState({ number, state }: Pick<Stage, 'number' | 'state'>, ...allowed: State[]) {
  if (allowed.includes(state)) return;
  throw new Problem(409, 'wrong_state', {
    cause: {
      en: `That cannot be done to release #${number} now. Its state is: ${STATE_NAMES[state].en}.`,
      zh: `发布 #${number} 当前的状态是“${STATE_NAMES[state].zh}”，不能执行此操作。`,
    },
    fix: { en: 'Reload it to see its next step.', zh: '请刷新查看下一步。' },
    values: { state },
  });
}

const canaryRunning = ({ id, number }: Stage) =>
  new Problem(409, 'canary_running', {
    cause: { en: `Release #${number} is still in canary here.`, zh: `发布 #${number} 还在灰度中。` },
    fix: {
      en: 'Wait for it to end, or confirm that this release closes it.',
      zh: '请等它结束，或确认用本次发布替换它。',
    },
    values: { release: id, number },
  });

const nowhereToReturn = () =>
  new Problem(409, 'withdrawn', {
    cause: {
      en: 'Every earlier release holds a withdrawn or vetoed version, so there is none to roll back to.',
      zh: '之前的发布都含有已撤回或被否决的版本，没有可以回滚到的发布。',
    },
    fix: { en: 'Save a correction and release that.', zh: '请保存修正后的内容并重新发布。' },
  });

/** The nearest earlier release that is not barred. */
export function fallbackOf<Found extends Stage>(line: Found[], release: Pick<Stage, 'baselineId'>) {
  const byId = new Map(line.map((stage) => [stage.id, stage]));
  let earlier = byId.get(release.baselineId ?? '');
  while (earlier?.barred) earlier = byId.get(earlier.baselineId ?? '');
  return earlier;
}

/**
 * The moves that a command makes among the releases of one prompt in one environment, in order. A command that has
 * already had its effect makes none, so a retry does no harm. Blockers are the caller's to check.
 */
export function movesOf(line: Stage[], release: Stage, command: Command): Move[] {
  const live = line.find(({ state }) => state === 'live');
  const canary = line.find(({ state }) => state === 'canary');
  const supersede = live ? [end(live, 'superseded')] : [];
  const closeCanary = canary ? [end(canary, 'closed')] : [];

  switch (command.type) {
    case 'start': {
      if (release.state === 'canary' || release.state === 'live') return [];
      requireState(release, 'review');
      if (canary && !command.replace) throw canaryRunning(canary);
      const baselineId = live?.id ?? null;
      return live && command.percent
        ? [...closeCanary, move('started', release, { state: 'canary', percent: command.percent, baselineId })]
        : [...closeCanary, ...supersede, move('started', release, { ...LIVE, baselineId })];
    }
    case 'percent':
      requireState(release, 'canary');
      return release.percent === command.percent ? [] : [move('percent_set', release, { percent: command.percent })];
    case 'pause':
    case 'resume': {
      requireState(release, 'canary');
      const paused = command.type === 'pause';
      return release.paused === paused ? [] : [move(paused ? 'paused' : 'resumed', release, { paused })];
    }
    case 'promote':
      if (release.state === 'live') return [];
      requireState(release, 'canary');
      return [...supersede, move('promoted', release, LIVE)];
    case 'close':
      if (release.state === 'closed') return [];
      requireState(release, 'review', 'canary');
      return [end(release, 'closed')];
    case 'rollback': {
      if (release.state === 'rolled_back') return [];
      requireState(release, 'canary', 'live');
      if (release.state === 'canary') return [end(release, 'rolled_back')];
      const earlier = fallbackOf(line, release);
      if (release.baselineId && !earlier) throw nowhereToReturn();
      // A canary was signed against this release and is built on it, so it cannot go on without it.
      return [...closeCanary, end(release, 'rolled_back'), ...(earlier ? [move('restored', earlier, LIVE)] : [])];
    }
  }
}
