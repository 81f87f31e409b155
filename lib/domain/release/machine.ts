import { Problem } from '../problem';
import { type ReleaseState, STATE_NAMES } from './state';

/** What the state machine knows of a release. */
export type ReleaseStatus = {
  id: string;
  number: number;
  state: ReleaseState;
  percent: number;
  paused: boolean;
  baselineId: string | null;
  /** It holds something withdrawn or vetoed. */
  blocked: boolean;
};

export type ReleaseCommand =
  /** Without a first percentage, it goes straight to live. */
  | { type: 'start'; percent?: number; replace: boolean }
  | { type: 'percent'; percent: number }
  | { type: 'pause' | 'resume' | 'promote' | 'rollback' | 'close' };

type ReleaseEventName =
  'started' | 'percent_set' | 'paused' | 'resumed' | 'promoted' | 'superseded' | 'rolled_back' | 'restored' | 'closed';

export type Transition = { event: ReleaseEventName; before: ReleaseStatus; after: ReleaseStatus };

const move = (event: ReleaseEventName, before: ReleaseStatus, change: Partial<ReleaseStatus>): Transition => ({
  event,
  before,
  after: { ...before, ...change },
});
const end = (release: ReleaseStatus, state: 'superseded' | 'rolled_back' | 'closed') =>
  move(state, release, { state, percent: 0, paused: false });
const LIVE = { state: 'live', percent: 100, paused: false } as const;

export function requireState({ number, state }: Pick<ReleaseStatus, 'number' | 'state'>, ...allowed: ReleaseState[]) {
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

const canaryRunning = ({ id, number }: ReleaseStatus) =>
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

/** The nearest earlier release that is not blocked. */
export function fallbackOf<Found extends ReleaseStatus>(releases: Found[], release: Pick<ReleaseStatus, 'baselineId'>) {
  const byId = new Map(releases.map((one) => [one.id, one]));
  let earlier = byId.get(release.baselineId ?? '');
  while (earlier?.blocked) earlier = byId.get(earlier.baselineId ?? '');
  return earlier;
}

/**
 * The transitions that a command makes among the releases of one prompt in one environment, in order. A command that has
 * already had its effect makes none, so a retry does no harm. Blockers are the caller's to check.
 */
export function transitionsOf(
  releases: ReleaseStatus[],
  release: ReleaseStatus,
  command: ReleaseCommand,
): Transition[] {
  const live = releases.find(({ state }) => state === 'live');
  const canary = releases.find(({ state }) => state === 'canary');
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
      const earlier = fallbackOf(releases, release);
      if (release.baselineId && !earlier) throw nowhereToReturn();
      // A canary was signed against this release and is built on it, so it cannot go on without it.
      return [...closeCanary, end(release, 'rolled_back'), ...(earlier ? [move('restored', earlier, LIVE)] : [])];
    }
  }
}
