import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Problem } from '../problem';
import { type ReleaseCommand, type ReleaseStatus, transitionsOf } from './machine';

const command = fc.oneof(
  fc.record({
    type: fc.constant('start'),
    percent: fc.option(fc.constant(5), { nil: undefined }),
    replace: fc.boolean(),
  }),
  fc.record({ type: fc.constant('percent'), percent: fc.integer({ min: 0, max: 100 }) }),
  fc.record({ type: fc.constantFrom('pause', 'resume', 'promote', 'rollback', 'close') }),
) as fc.Arbitrary<ReleaseCommand>;

function apply(line: ReleaseStatus[], index: number, given: ReleaseCommand): ReleaseStatus[] {
  try {
    const moves = transitionsOf(line, line[index], given);
    return line.map((stage) => moves.findLast(({ after }) => after.id === stage.id)?.after ?? stage);
  } catch (error) {
    if (error instanceof Problem) return line;
    throw error;
  }
}

test('no order of commands breaks the rules of a line', () => {
  const step = fc.record({ index: fc.nat(5), command, withdraw: fc.nat(9) });
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    let line: ReleaseStatus[] = Array.from({ length: 6 }, (_, number) => ({
      id: `r${number}`,
      number,
      state: 'review',
      percent: 0,
      paused: false,
      baselineId: null,
      blocked: false,
    }));
    for (const { index, command, withdraw } of steps) {
      if (withdraw === 0 && line[index].state === 'superseded') line[index].blocked = true;
      const next = apply(line, index, command);
      const [live, canary] = ['live', 'canary'].map((state) => next.filter((stage) => stage.state === state));
      expect(live.length).toBeLessThan(2);
      expect(canary.map(({ baselineId }) => baselineId)).toEqual(canary.length ? [live[0].id] : []);
      expect(live.some(({ blocked }) => blocked)).toBe(false);
      for (const [place, { state }] of line.entries()) {
        if (state === 'closed' || state === 'rolled_back') expect(next[place].state).toBe(state);
        // Only its own start, which checks the blockers, lets a release out of review to customers.
        if (state === 'review' && !(place === index && command.type === 'start'))
          expect(['review', 'closed']).toContain(next[place].state);
      }
      expect(apply(next, index, command)).toEqual(next);
      line = next;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
