import fc from 'fast-check';
import { expect, test } from 'vitest';
import { revisedMotionOf, rulingOn, versionsAtIssue } from './ruling';

const pin = (fingerprint) => ({
  kind: fingerprint[0] === 'c' ? 'corpus' : 'prompt',
  id: fingerprint[0],
  revision: Number(fingerprint.slice(1)),
  fingerprint,
});
/** Written as its versions, its own prompt first: "f1 p2 c1" is `f`, which routes to `p`, which reads the corpus `c`. */
const releaseOf = (bundle, state = 'review') => {
  const contents = bundle.split(' ').map(pin);
  return { id: bundle, prompt: bundle[0], bundle, contents, state };
};
function motionOn(kind, bundles, serving, ending) {
  const rivals = bundles.map((bundle) => releaseOf(bundle));
  const versions = versionsAtIssue(rivals, serving);
  const proposals = rivals.map((release, at) => ({ ...release, versions: versions[at] }));
  return { kind, number: 1, state: 'open', prompts: [], policy: null, votes: [], proposals, ...ending };
}
function holdOn(bundle, serving, motions) {
  const live = serving.find(({ prompt }) => prompt === bundle[0]);
  return rulingOn(releaseOf(bundle), live?.contents ?? [], motions).hold;
}
const LIVE = [releaseOf('p1 c1', 'live'), releaseOf('f1 p1 c1', 'live')];
const held = (bundle, motions, serving = LIVE) =>
  holdOn(bundle, serving, motions)?.versions.map(({ fingerprint }) => fingerprint);

test.each([
  ['the winner', 'p2 c1', undefined],
  ['the winner behind a route', 'f1 p2 c1', undefined],
  ['the loser with a corpus edit', 'p3 c2', ['p3']],
  ['the loser behind a route', 'f1 p3 c1', ['p3']],
  ['a revision of the loser', 'p4 c1', undefined],
  ['a fix to what is live', 'p1 c2', undefined],
])('after a choice, %s', (_, bundle, expected) => {
  const choice = motionOn('choice', ['p2 c1', 'p3 c1'], LIVE, { state: 'passed', chosenId: 'p2 c1' });
  expect(held(bundle, [choice])).toEqual(expected);
});

test('a choice between corpora binds the corpus, and not the edit that both share', () => {
  const choice = motionOn('choice', ['p2 c2', 'p2 c3'], LIVE, { state: 'passed', chosenId: 'p2 c2' });
  expect([held('f1 p1 c3', [choice]), held('p2 c4', [choice])]).toEqual([['c3'], undefined]);
});

test("a veto follows its version into another prompt's motion, which then needs the legal seat", () => {
  const vetoed = motionOn('choice', ['p2 c1', 'p3 c1'], LIVE, { state: 'vetoed', prompts: ['p'] });
  const next = motionOn('choice', ['f1 p3 c1', 'f2 p1 c1'], LIVE, { prompts: ['f'] });
  expect(revisedMotionOf(next, [vetoed]).needsLegal).toBe(true);
});

test('the review of an emergency holds its version once it fails, even where that is live', () => {
  const after = [releaseOf('p1 c2', 'live'), LIVE[1]];
  const review = (state) => [motionOn('review', ['p1 c2'], LIVE, { state })];
  expect([held('f1 p1 c2', review('open'), after), held('p2 c2', review('vetoed'), after)]).toEqual([
    undefined,
    ['c2'],
  ]);
});

test('in any order of motions and starts, a version is brought in unless its last word was no, or is still to come', () => {
  const revision = fc.integer({ min: 1, max: 4 });
  const bundle = fc
    .tuple(fc.boolean(), revision, revision)
    .map(([routed, p, c]) => `${routed ? 'f1 ' : ''}p${p} c${c}`);
  const step = fc.record({
    type: fc.constantFrom('choice', 'appeal', 'decide', 'decide', 'start', 'start', 'start'),
    bundles: fc.uniqueArray(bundle, { minLength: 2, maxLength: 3 }),
    state: fc.constantFrom('passed', 'passed', 'rejected', 'vetoed', 'lapsed', 'withdrawn'),
    which: fc.nat(5),
  });
  const seen = { refusedElsewhere: 0, freed: 0 };
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 60, size: 'max' }), (steps) => {
    let serving = LIVE;
    const motions = [];
    // Kept as a clerk would, one decision after another, without the rules under test.
    const [barred, everBarred] = [new Set(), new Set()];
    const namesOf = ({ bundle, versions }) => [bundle, ...versions.map(({ fingerprint }) => fingerprint)];
    for (const [now, { type, bundles, state, which }] of steps.entries()) {
      const open = motions.filter((motion) => motion.state === 'open');
      const candidate = releaseOf(bundles[0]);
      const hold = holdOn(candidate.bundle, serving, motions);
      if (type === 'choice') motions.unshift(motionOn('choice', bundles, serving, {}));
      if (type === 'appeal' && hold) {
        const proposals = [{ ...candidate, versions: hold.versions }];
        motions.unshift({ kind: 'admission', state: 'open', votes: [], proposals });
      }
      if (type === 'decide' && open.length) {
        const motion = open[which % open.length];
        const winner = state === 'passed' ? motion.proposals[which % motion.proposals.length] : undefined;
        Object.assign(motion, { state, decidedAt: now, chosenId: motion.kind === 'choice' ? winner?.id : null });
        if (state === 'lapsed' || state === 'withdrawn') continue;
        for (const name of motion.proposals.flatMap(namesOf)) barred.add(name);
        for (const name of winner ? namesOf(winner) : []) barred.delete(name);
        for (const name of barred) everBarred.add(name);
      }
      if (type !== 'start') continue;
      const live = serving.find(({ prompt }) => prompt === candidate.prompt).bundle.split(' ');
      const brought = [candidate.bundle, ...candidate.bundle.split(' ').filter((version) => !live.includes(version))];
      const voting = open.flatMap(({ proposals }) => proposals.flatMap(namesOf));
      expect(!!hold).toBe(brought.some((name) => barred.has(name) || voting.includes(name)));
      if (hold && !hold.voting && !barred.has(candidate.bundle)) seen.refusedElsewhere++;
      if (hold) continue;
      if (brought.some((name) => everBarred.has(name))) seen.freed++;
      serving = [...serving.filter(({ prompt }) => prompt !== candidate.prompt), { ...candidate, state: 'live' }];
    }
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
  expect(Math.min(seen.refusedElsewhere, seen.freed)).toBeGreaterThan(30);
});
