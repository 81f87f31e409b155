import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decideRun, type LoggedAttempt } from './decide';

const ending = fc.record({
  state: fc.constantFrom('done', 'done', 'failed', 'unknown', 'started'),
  transient: fc.boolean(),
});

test('whatever fails or crashes, a run ends, in order, and only an idempotent step is tried twice', () => {
  const plans = fc.array(fc.record({ idempotent: fc.boolean() }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(plans, fc.infiniteStream(ending), (plan, endings) => {
      const log: LoggedAttempt[] = [];
      let move = decideRun(plan, log);
      for (; move.do === 'try'; move = decideRun(plan, log)) {
        expect(move.step).toBe(log.filter(({ state }) => state === 'done').length);
        log.push({ step: move.step, ...endings.next().value });
        expect(log.filter(({ step }) => step === log.at(-1).step).length).toBeLessThanOrEqual(
          plan[move.step].idempotent ? 3 : 1,
        );
      }
      const lastStep = log.filter(({ step }) => step === log.at(-1).step);
      expect(move.state === 'done').toBe(log.filter(({ state }) => state === 'done').length === plan.length);
      expect(move.state === 'failed').toBe(lastStep.every(({ state }) => state === 'failed'));
    }),
    { seed: 1, numRuns: 500 },
  );
});
