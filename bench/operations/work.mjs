// A made-up shop of a given size, and a week's work in it.
import { setTimeout as sleep } from 'node:timers/promises';
import { ok } from '../../test/support/session.mjs';
import { releaseToProduction, saveCorpus, savePrompt, ship } from '../../test/support/ship.mjs';
import { fill } from '../dashboards/fill.mjs';
import { seeded } from '../support/random.mjs';

export const promptOf = (content, more) => ({
  id: 'main',
  model: { use: 'practice/nearest' },
  messages: [{ role: 'system', content: `${content} {{ input.shop }}` }],
  examples: 'large',
  cases: 'cases',
  ...more,
});

export async function furnish(reins, { prompts, rows: count, turns }, watch) {
  const random = seeded(count);
  const words = (length) => Array.from({ length }, () => String.fromCharCode(0x4e00 + random() ** 2 * 2500)).join('');
  const rowsOf = (length) => Array.from({ length }, () => ({ input: `${words(16)}？`, output: `${words(50)}。` }));
  const team = { business: await reins.as('business'), engineer: await reins.as('engineer') };
  await watch.aside(async () => {
    await fill(reins, { turns, days: 7 });
    for (let at = 20; at < prompts; at++) await savePrompt(reins.admin, promptOf(words(600), { id: `other-${at}` }));
    // Any reply passes, or signers would have to give a reason.
    const cases = rowsOf(20).map((row) => ({ ...row, regex: '.' }));
    await saveCorpus(team.business, 'cases', cases, 'cases');
    await saveCorpus(team.business, 'small', rowsOf(50));
  });
  const rows = rowsOf(count);
  await saveCorpus(team.business, 'large', rows);
  return { team, rows, words, caller: await reins.key() };
}

/** Leaves one of most things behind, and gives their ids. */
export async function doTheWork({ admin }, { team, rows, words, caller }) {
  const { business, engineer } = team;
  const { items } = await ok(business.get('/corpora/large/rows'));
  await savePrompt(business, promptOf(words(600)));
  const live = await releaseToProduction(team, 'main');
  for (const [at, { _id }] of items.slice(0, 5).entries())
    await ok(
      business.patch('/corpora/large/rows', { base: at + 1, update: [{ _id, cells: { output: `${words(50)}。` } }] }),
    );
  await ok(business.post('/corpora/large/quality'));
  const canary = await releaseToProduction(team, 'main');
  for (let run = 0; run < 3; run++) await ship(engineer, promptOf(words(600)));

  let requestId;
  for (const [at, { input }] of rows.slice(0, 200).entries()) {
    const body = { model: 'main', user: `user-${at}`, messages: [{ role: 'user', content: input }] };
    await ok(caller.post('/v1/render', body));
    const { headers } = await caller.post('/v1/chat/completions', { ...body, reins: { conversation: `chat-${at}` } });
    requestId = headers.get('x-request-id');
  }
  await sleep(500);
  for (const rating of [1, 3, 5]) await ok(caller.post('/v1/feedback', { requestId, rating }));

  const row = items[0]._id;
  const idOf = async (path, body) => (await ok(admin.post(path, body))).id;
  await ok(admin.put('/plugins/sign', { source: 'export function beforeModel() {}' }));
  return {
    live,
    canary,
    row,
    requestId,
    comment: await idOf('/corpora/large/comments', { row, text: words(20) }),
    comparison: await idOf('/comparisons', { prompt: 'main', from: live.bundle, to: canary.bundle }),
    writeUp: await idOf('/write-ups', { release: canary.id, title: words(8) }),
    meeting: await idOf('/meetings', { title: words(8) }),
    variants: await idOf('/prompts/main/variants', { goal: 'Shorter replies', count: 2 }),
    version: (await ok(admin.get('/prompts/main'))).fingerprint,
  };
}
