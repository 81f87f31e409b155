import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ActionOutcome, PlannedStep } from '@/lib/runtime/ports/actions';
import type { Plugins } from '@/lib/runtime/ports/plugins';
import { keepLeases, LEASE_END } from '../conversations/lease';
import type { Platform } from '../platform/services';
import type { StepResults } from './action';
import { decideRun, type LoggedAttempt } from './decide';
import { notifyOfInboxItem } from './notifications';
import { performStep } from './perform';

const BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 30_000;
/** After this the turn goes on without the outcome, and the run without the turn. */
const LONGEST_WAIT_MS = 20_000;

const TAKE = `UPDATE "Action" SET holder = $2, "leaseUntil" = ${LEASE_END}
  WHERE id = $1 AND state = 'running' AND ("leaseUntil" IS NULL OR "leaseUntil" < now())`;

/** Carries a run on from wherever its log ends. */
async function advance(platform: Platform, plugins: Plugins, id: string, holder: string): Promise<ActionOutcome> {
  const { db } = platform;
  for (let pause = 0; ; ) {
    const action = await db.action.findUniqueOrThrow({
      where: { id },
      include: { attempts: { orderBy: { number: 'asc' } } },
    });
    if (action.holder !== holder) return { state: 'running' };
    const { plan, attempts } = action;
    const snapshot = attempts.at(-1)?.snapshot ?? '{}';
    const results: StepResults = JSON.parse(snapshot);
    const next = decideRun(plan, attempts as LoggedAttempt[]);

    if (next.do === 'end') {
      const { state } = next;
      await db.action.updateMany({ where: { id, holder }, data: { state, holder: null, leaseUntil: null } });
      const { project, environment, name } = action;
      if (state !== 'done')
        await notifyOfInboxItem(platform, project, `action.${state}`, { id, environment, action: name });
      return { state, result: plan.length > 1 ? results : Object.values(results)[0] };
    }

    if (next.tries) await sleep(Math.min(Math.max(pause, BACKOFF_MS * 2 ** next.tries), LONGEST_BACKOFF_MS));
    const step = plan[next.step] as PlannedStep;
    const attempt = { actionId: id, number: attempts.length };
    // Unique, so even a process that stalled past its lease cannot start a step that another has started.
    await db.actionAttempt.create({ data: { ...attempt, step: next.step, state: 'started', snapshot } });
    const delivery = await performStep(platform, plugins, action, step, results);
    await db.actionAttempt.updateMany({
      where: { ...attempt, state: 'started' },
      data:
        delivery.state === 'done'
          ? { state: 'done', snapshot: JSON.stringify({ ...results, [step.name]: delivery.result }) }
          : { state: delivery.state, transient: delivery.transient, error: JSON.stringify(delivery.error) },
    });
    pause = (delivery.state !== 'done' && delivery.retryAfterMs) || 0;
  }
}

export function createRunner(platform: Platform, plugins: Plugins) {
  const { db } = platform;
  const leases = keepLeases(db.pool, 'Action', 'id');
  const underWay = new Set<Promise<ActionOutcome>>();
  // A step cut short would leave its outcome unknown, so a clean stop waits for it.
  platform.onStop(() => Promise.race([Promise.all(underWay), sleep(LONGEST_WAIT_MS, null, { ref: false })]));

  async function take(id: string): Promise<ActionOutcome> {
    const holder = randomUUID();
    try {
      if (!(await db.pool.query(TAKE, [id, holder])).rowCount) {
        const { state } = await db.action.findUniqueOrThrow({ where: { id }, select: { state: true } });
        return { state: state as ActionOutcome['state'] };
      }
      leases.hold(holder, id);
      return await advance(platform, plugins, id, holder);
    } catch (error) {
      platform.log.error({ err: error, action: id }, 'A run was interrupted, and will resume from its log');
      return { state: 'running' };
    } finally {
      leases.drop(holder);
    }
  }

  return (id: string): Promise<ActionOutcome> => {
    const running = take(id).finally(() => underWay.delete(running));
    underWay.add(running);
    return Promise.race([running, sleep<ActionOutcome>(LONGEST_WAIT_MS, { state: 'running' }, { ref: false })]);
  };
}
