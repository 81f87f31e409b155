import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { tablesHolding } from '../support/leftovers.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

// The model below knows none of the product's rules. It notes what people decided, and then asks who is served what.
// SEED and RUNS choose other sequences.
const { SEED = 14, RUNS = 8 } = process.env;

let reins, admin, app, signers, legal;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  const [business, engineer] = await Promise.all([reins.as('business'), reins.as('engineer')]);
  signers = { business, engineer };
  [legal, app] = await Promise.all([reins.as('legal'), reins.key({ environment: 'production' })]);
  await ok(admin.put('/committee', { seats: { legal: legal.id } }));
  // Half of the customers meet a canary, and it stays until a step ends it.
  const canary = { steps: [50], every: '1d', look: '1d' };
  await ok(admin.patch('/environments/production', { policy: { sandbox: 'optional', canary } }));
});
afterAll(() => reins.stop());

const TESTER = 'tester';
const USERS = [TESTER, 'ann', 'bob', 'cy'];
const reached = new Set();

/** Whether a call was taken. A refusal is always allowed, and a crash never. */
async function taken(reply) {
  const { status, body } = await reply;
  expect(status, JSON.stringify(body)).toBeLessThan(500);
  return status < 300 ? body : undefined;
}

function createWorld(id) {
  const releases = [];
  const [vetoed, admitted, erased, customers] = [new Set(), new Set(), [], []];
  let [text, known, spoken] = [undefined, false, 0];
  const act = (who, release, action, body?) => taken(who.post(`/releases/${release.id}/${action}`, body));
  const ask = (path, user, content) => app.post(path, { model: id, user, messages: [{ role: 'user', content }] });
  const inReview = () => releases.filter(({ state }) => state === 'review');

  async function decide(release, vote) {
    const motion = await taken(admin.post('/motions/admission', { release: release.id }));
    return motion && taken(legal.post(`/motions/${motion.id}/votes`, { vote, reason: 'Because' }));
  }

  const steps = {
    async save(_, choice) {
      text = `Text ${choice}`;
      const messages = [{ role: 'system', content: text }];
      await savePrompt(admin, { id, model: { use: 'practice/nearest' }, messages, examples: { corpus: id } });
    },
    async open() {
      const opened = await taken(admin.post('/releases', { prompt: id, environment: 'production' }));
      if (!opened || releases.some((release) => release.id === opened.id)) return;
      releases.push({ id: opened.id, bundle: opened.bundle, text, state: 'review', signed: new Map() });
    },
    async sign(release, choice) {
      const { digest } = await ok(admin.get(`/releases/${release.id}`));
      for (const as of [['business'], ['engineer']][choice] ?? Object.keys(signers))
        if (await act(signers[as], release, 'signatures', { as, digest })) release.signed.set(as, digest);
    },
    async admit(release) {
      if (!(await decide(release, 'for'))) return;
      admitted.add(release.bundle);
      vetoed.delete(release.text);
    },
    /** Of an admission if it needs one, or else of a choice between it and a rival. */
    async veto(release) {
      let losers = (await decide(release, 'veto')) && [release];
      const pair = [release, inReview().findLast((other) => other !== release)];
      if (!losers && pair[1]) {
        const motion = await taken(admin.post('/motions/choice', { releases: pair.map((one) => one.id) }));
        const cast = motion && legal.post(`/motions/${motion.id}/votes`, { vote: 'veto', reason: 'Because' });
        losers = cast && (await taken(cast)) && pair;
      }
      // A veto of a change leaves the text that is live already.
      const live = (await ask('/v1/render', undefined, 'hi')).body.messages?.[0].content;
      for (const loser of losers || []) {
        if (!live?.includes(loser.text)) vetoed.add(loser.text);
        reached.add(loser.pinned ? 'a veto of a pinned release' : 'a veto');
      }
    },
    async pin(release) {
      if (await taken(admin.put(`/releases/${release.id}/testers`, { users: [TESTER] }))) release.pinned = true;
      else if (vetoed.has(release.text)) reached.add('a pin after a veto');
    },
    async delete() {
      if (!(await taken(admin.delete(`/prompts/${id}`)))) return;
      for (const release of inReview()) {
        release.state = 'ended';
        reached.add('a deletion in review');
      }
    },
    async start(release) {
      const after = await act(admin, release, 'start', { replace: true });
      if (!after || release.state === 'started') return;
      expect(release.state).toBe('review');
      expect([...release.signed.values()], 'both signed what started').toEqual([after.digest, after.digest]);
      expect(known || admitted.has(release.bundle), 'a new prompt was admitted').toBe(true);
      const later = releases.slice(releases.indexOf(release) + 1);
      expect(
        later.filter(({ state }) => state !== 'ended'),
        'no correction was passed over',
      ).toEqual([]);
      [release.state, known] = ['started', true];
      reached.add(`a start as ${after.state}`);
    },
    async promote() {
      const release = releases.findLast(({ state }) => state === 'started');
      if (release) await act(admin, release, 'promote', { reason: 'Now' });
    },
    async rollBack(_, choice) {
      const release = releases.filter(({ state }) => state === 'started').at(choice ? -1 : 0);
      if (!release || !(await act(admin, release, 'rollback'))) return;
      release.state = 'rolled back';
      reached.add('a rollback');
    },
    /** A customer writes, and their words become an example. */
    async learn() {
      const customer = { user: `${id}-customer-${spoken}-id`, words: `${id}-private-${spoken++}-words` };
      const { status, headers } = await ask('/v1/chat/completions', customer.user, customer.words);
      if (status !== 200) return;
      const add = [{ cells: { input: customer.words, output: 'Noted' }, requestId: headers.get('x-request-id') }];
      await ok(admin.patch(`/corpora/${id}/rows`, { add }));
      customers.push(customer);
    },
    async erase() {
      const customer = customers.shift();
      if (!customer) return;
      await ok(admin.post('/privacy/erase', { user: customer.user }));
      erased.push(customer.user, customer.words);
      reached.add('an erasure');
    },
  };

  function mayServe(release, user) {
    if (vetoed.has(release.text)) return false;
    return release.state === 'started' || (release.state === 'review' && release.pinned && user === TESTER);
  }

  async function check() {
    for (const user of USERS) {
      // Whole turns, so that whatever a release still holds has its chance to be stored again.
      const { status, headers } = await ask('/v1/chat/completions', user, 'private words');
      expect([200, 404]).toContain(status);
      if (status === 404) continue;
      const holding = releases.filter(({ bundle }) => bundle === headers.get('x-reins-bundle'));
      expect(
        holding.some((release) => mayServe(release, user)),
        `${user} may be served this`,
      ).toBe(true);
      if (holding.every(({ state }) => state !== 'started')) reached.add('a test account served');
    }
    if (!erased.length) return;
    // This waits for the turns that are still to be written.
    await ok(admin.post('/privacy/find', { user: TESTER }));
    expect(await tablesHolding(reins, erased.join('|'))).toEqual([]);
  }

  return async ({ name, back, choice }) => {
    await steps[name](releases.at(-back) ?? releases[0], choice);
    await check();
  };
}

/** Steps by themselves seldom get a release started, so some come in the order that people take them. */
const PHRASES = [
  ...'save open sign admit veto pin delete start promote rollBack learn erase'.split(' '),
  'save open',
  'save open pin veto pin',
  'save open sign admit delete start',
  'sign admit start',
  'save open sign admit start',
  'save open sign admit start promote',
  'learn open pin erase',
  'learn open sign start promote erase',
];
const phrase = fc
  .record({ names: fc.constantFrom(...PHRASES), back: fc.constantFrom(1, 1, 1, 2, 3), choice: fc.nat(7) })
  .map(({ names, ...rest }) => names.split(' ').map((name) => ({ name, ...rest })));

test('whatever people do, nothing unapproved is served and nothing erased is stored', async () => {
  let runs = 0;
  const play = async (phrases) => {
    const id = `world${runs++}`;
    await saveCorpus(admin, id, [{ input: 'Hello', output: 'Welcome' }]);
    const step = createWorld(id);
    // Every other prompt begins live, with a customer's words in its corpus.
    const opening = runs % 2 ? 'save open' : 'save open sign admit start learn open';
    for (const name of opening.split(' ')) await step({ name, back: 1, choice: 2 });
    for (const next of phrases.flat()) await step(next);
  };
  const sequences = fc.array(phrase, { minLength: 12, maxLength: 12 });
  await fc.assert(fc.asyncProperty(sequences, play), {
    seed: +SEED,
    numRuns: +RUNS,
    endOnFailure: true,
    unbiased: true,
  });
  // Other sequences need not meet every situation.
  if (process.env.SEED || process.env.RUNS) return;
  expect([...reached].sort()).toEqual([
    'a deletion in review',
    'a pin after a veto',
    'a rollback',
    'a start as canary',
    'a start as live',
    'a test account served',
    'a veto',
    'a veto of a pinned release',
    'an erasure',
  ]);
}, 300_000);
