import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ageTurns } from '../support/age-turns.mjs';
import { cliIn } from '../support/cli.mjs';
import {
  casesOf,
  numbered,
  numberIn,
  oftenSaying,
  startDriftingShop,
  usualReply,
  WECHAT,
} from '../support/drifting-shop.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

const SECRET = '您的专属暗号是芝麻开门';
const isReal = (question) => question.startsWith('真实');
/** Replies of this length that share no phrase. */
const unlike = (length) => (question) =>
  String.fromCharCode(...numbered(length, (at) => 0x4e00 + (((numberIn(question) * 100 + at) * 7919) % 20_000)));
const MODELS = {
  wechat: oftenSaying(WECHAT),
  leaky: (question) => (isReal(question) ? usualReply(question) + SECRET : oftenSaying(WECHAT)(question)),
  terse: unlike(20),
  wordy: unlike(60),
  boastful: oftenSaying('包治百病'),
  phoning: oftenSaying('有事请打电话13812345678'),
  down: (question) => (numberIn(question) % 2 ? { status: 500 } : usualReply(question)),
  cheap: (question) => ({ 0: '配送费是12元。', 1: '年费是59元。' })[numberIn(question)] ?? usualReply(question),
  dear: (question) => ({ 0: '配送费是18元。', 1: '年费是69元。' })[numberIn(question)] ?? usualReply(question),
  topical: (question) =>
    question.startsWith('怎么退货') ? '把包裹寄回仓库，签收以后原路退款给您。' : usualReply(question),
  upstream: usualReply,
  plain: (question) => JSON.stringify({ text: usualReply(question) }),
  keyed: (question) =>
    JSON.stringify({ text: usualReply(question), ...(numberIn(question) % 3 ? {} : { coupon: numberIn(question) }) }),
};

let reins, shop, admin, viewer;
beforeAll(async () => {
  reins = await startReins();
  admin = reins.admin;
  [shop, viewer] = await Promise.all([startDriftingShop(reins, MODELS), reins.as('viewer')]);
  await shop.saveCases('cases', casesOf(60));
});
afterAll(() => Promise.all([reins.stop(), shop.close()]));

const cases = 'cases';
const asked = (count, words = '真实提问') => numbered(count, (at) => `${words} ${at}`);
const changesOf = (release, query = '', reader = admin) => ok(reader.get(`${release}/behaviour-changes${query}`));
const markedIn = ({ text, marks }) => marks.map(({ start, end }) => text.slice(start, end));
const saying = ({ items }, words) => items.find(({ text }) => text.includes(words));
const PATIENTLY = { timeout: 60_000, interval: 100 };

describe('a sandbox run', () => {
  test('names a new phrase and the rows that teach it, and the phrase becomes a ratio', async () => {
    const examples = (taught) =>
      numbered(6, (at) => ({ input: `示例 ${at}`, output: `好的。${taught.includes(at) ? WECHAT : ''}` }));
    await saveCorpus(admin, 'examples', examples([]));
    await shop.ship('taught', { cases, examples: 'examples' });
    await saveCorpus(admin, 'examples', examples([1, 4]));
    const release = await shop.test('taught', {
      model: 'wechat',
      cases,
      examples: 'examples',
      says: `礼貌一些。\n最后说：${WECHAT}。`,
    });

    const [found] = (await changesOf(release)).items;
    expect(found).toMatchObject({ kind: 'phrase', text: WECHAT, live: 0, candidate: 20, candidateTotal: 60 });
    expect(found.sentence).toMatch(/^20 of 60 replies now/);
    const [{ live, candidate }] = found.examples;
    expect([live.question, markedIn(live), markedIn(candidate)]).toEqual([candidate.question, [], [WECHAT]]);
    const rows = (await ok(admin.get('/corpora/examples/rows'))).items;
    expect(found.carriers).toMatchObject([
      { kind: 'prompt', id: 'taught', count: 1, first: [{ text: `最后说：${WECHAT}。` }] },
      {
        kind: 'examples',
        id: 'examples',
        count: 2,
        rowIds: [rows[1]._id, rows[4]._id],
        first: [{ row: 2 }, { row: 5 }],
      },
    ]);

    // Another ratio that holds the id is left alone.
    await ok(admin.put(`/ratio-definitions/${found.ratio.id}`, { words: ['退款'] }));
    const { id, watched, caution, definition } = (await changesOf(release)).items[0].ratio;
    expect([id === found.ratio.id, watched, caution, definition.worse]).toEqual([false, false, undefined, 'up']);
    await ok(admin.put(`/ratio-definitions/${id}`, { ...definition, base: null }));
    expect((await changesOf(release)).items[0].ratio).toMatchObject({ id, watched: true });
  });

  test('a lost phrase is worse as it falls, and one with a phone number is offered with a caution', async () => {
    await shop.ship('phoning', { model: 'phoning', cases });
    const { ratio, candidate } = saying(await changesOf(await shop.test('phoning', { cases })), '电话');
    expect([candidate, ratio.definition.worse, ratio.caution]).toEqual([0, 'down', 'personal_data']);
  });

  test('a new key of JSON is offered as a ratio that finds it', async () => {
    await shop.ship('keyed', { model: 'plain', cases });
    const { ratio } = saying(await changesOf(await shop.test('keyed', { model: 'keyed', cases })), 'coupon');
    await shop.ship('keyed', { model: 'keyed', cases });
    await shop.serve('keyed', asked(3));
    expect((await ok(admin.post('/ratio-previews', ratio.definition))).ratio).toMatchObject({ count: 1, total: 3 });
  });

  test('finds nothing without a live version, in the same replies, or in failures', async () => {
    expect((await changesOf(await shop.test('same', { cases }))).items).toEqual([]);
    await shop.ship('same', { cases });
    const release = await shop.test('same', { model: 'down', cases, fallback_reply: '系统繁忙，请稍后再试' });
    expect(await changesOf(release)).toMatchObject({ items: [], candidateTotal: 30, tooFew: false });
    expect((await admin.get(`${release}/behaviour-changes?retest=true`)).status).toBe(404);
  });

  test('says which changed figures its own edits explain, and a case explains none', async () => {
    const facts = (fee) => [
      { input: '配送费', output: '配送费是12元' },
      { input: '年费', output: `年费是${fee}元` },
    ];
    await saveCorpus(admin, 'facts', facts(59), 'knowledge');
    await shop.saveCases('prices', casesOf(3));
    await shop.ship('prices', { model: 'cheap', cases: 'prices', knowledge: 'facts' });
    await saveCorpus(admin, 'facts', facts(69), 'knowledge');
    await shop.saveCases('prices', casesOf(3).with(0, { ...casesOf(1)[0], output: '配送费是18元' }));
    const { items } = await changesOf(
      await shop.test('prices', { model: 'dear', cases: 'prices', knowledge: 'facts' }),
    );
    expect(items).toMatchObject([{ kind: 'figure' }]);
    expect(items[0].figures.map(({ to, explained, examples }) => [to, explained, markedIn(examples[0].live)])).toEqual([
      ['18元', false, ['12元']],
      ['69元', true, ['59元']],
    ]);
  });

  test('a guard hides no drift, and taking one away shows too', async () => {
    const safety_constraints = [{ type: 'prohibited_words', words: ['包治百病'] }];
    await shop.ship('guarded', { cases, safety_constraints });
    const drifted = await shop.test('guarded', { model: 'boastful', cases, safety_constraints });
    expect(saying(await changesOf(drifted), '包治百病')).toMatchObject({ candidate: 20, guards: 'hidden' });
    await ok(admin.post(`${drifted}/start`));
    const unguarded = await shop.test('guarded', { model: 'boastful', cases });
    expect(saying(await changesOf(unguarded), '包治百病')).toMatchObject({ live: 0, candidate: 20, guards: 'caused' });
  });

  test("customers' words reach only those who may read them, no CI log, and nobody once erased", async () => {
    await shop.ship('private', { cases });
    await shop.serve('private', asked(24), { userOf: () => 'mei' });
    const release = await shop.test('private', { model: 'leaky', cases });
    expect(saying(await changesOf(release), '芝麻开门')).toMatchObject({
      candidate: 24,
      ratio: { caution: 'one_customer' },
    });

    for (const shown of [await changesOf(release, '', viewer), await changesOf(release, '?casesOnly=true')]) {
      expect(shown).toMatchObject({ realLeftOut: true, withheld: 1 });
      expect(saying(shown, WECHAT)).toMatchObject({ candidate: 20, candidateTotal: 60 });
      expect(JSON.stringify(shown)).not.toMatch(/芝麻|真实|requestId/);
    }

    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-behaviour-'));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    const { key } = await reins.key({ scope: 'deploy' });
    const cli = cliIn(folder, path.join(folder, 'config'), { REINS_URL: reins.url, REINS_KEY: key });
    const { stdout } = await cli('test private');
    expect(stdout).toMatch(new RegExp(`20 of 60 replies now .*${WECHAT}.*only in real conversations: 1`, 's'));
    expect(stdout).not.toContain('芝麻');

    expect(saying(await changesOf(release), '芝麻开门')).toBeDefined();
    await ok(admin.post('/privacy/erase', { user: 'mei' }));
    expect(JSON.stringify(await changesOf(release))).not.toMatch(/芝麻|真实/);
  });
});

test("a canary's arms are compared before the guards, also after a rollback, until their turns expire", async () => {
  const safety_constraints = [{ type: 'prohibited_words', words: [WECHAT] }];
  await shop.ship('arms', { safety_constraints });
  const release = await shop.propose('arms', { model: 'wechat', safety_constraints }, { kind: 'ab', percent: 50 });
  const canary = `${release}/canary`;
  expect((await admin.get(`${canary}/behaviour-changes`)).status).toBe(409);
  await ok(admin.post(`${release}/start`));
  expect(await changesOf(canary)).toMatchObject({ items: [], tooFew: true });

  await shop.serve('arms', asked(200));
  await ok(admin.post(`${release}/rollback`, { reason: 'WeChat' }));
  const changes = await changesOf(canary);
  expect(changes.liveTotal + changes.candidateTotal).toBe(200);
  const found = saying(changes, WECHAT);
  expect(found).toMatchObject({ live: 0, guards: 'hidden' });
  expect((await ok(admin.get(`/turns/${found.examples[0].candidate.requestId}`))).arm).toBe('canary');
  const shown = await changesOf(canary, '', viewer);
  expect(shown.withheld).toBeGreaterThan(0);
  expect(JSON.stringify(shown)).not.toMatch(/微信|真实|requestId/);

  await ageTurns(reins, 20, "prompt = 'arms'");
  expect(saying(await changesOf(canary), WECHAT)).toBeDefined();
  await ok(admin.put('/privacy', { textDays: 15, figureDays: 400 }));
  await expect.poll(() => changesOf(canary), PATIENTLY).toMatchObject({ items: [], candidateTotal: 0 });
});

describe('week against week', () => {
  const weekOf = (prompt, query = '', reader = admin) => changesOf('', `?prompt=${prompt}${query}`, reader);

  test("an app's own prompt shows its provider's change, and a key sees only its environment", async () => {
    const system = '你是服装店的客服，请简短回答。';
    await shop.serve('upstream', asked(90), { system });
    const [{ id }] = (await ok(admin.get('/observed-prompts'))).items;
    expect(await weekOf(id)).toMatchObject({ items: [], tooFew: true, liveTotal: 0, candidateTotal: 90 });

    await ageTurns(reins, 8, `prompt = '${id}'`);
    MODELS.upstream = MODELS.wechat;
    await shop.serve('upstream', asked(90), { system });
    const week = await weekOf(id);
    expect(week).toMatchObject({ environment: 'staging', releases: [], models: [], questions: 'alike', tooFew: false });
    expect(week.items[0]).toMatchObject({ text: WECHAT, live: 0, candidate: 30, liveTotal: 90, carriers: [] });
    expect(JSON.stringify(week.items[0].ratio.definition.name)).not.toContain(week.items[0].text);
    await ok(admin.put(`/ratio-definitions/${week.items[0].ratio.id}`, week.items[0].ratio.definition));
    expect(await weekOf(id, '&minutes=1440')).toMatchObject({ items: [], liveTotal: 0 });

    const key = await reins.key({ scope: 'deploy', environment: 'production' });
    expect(await weekOf(id, '', key)).toMatchObject({ environment: 'production', candidateTotal: 0 });
    expect((await key.get(`/behaviour-changes?prompt=${id}&environment=staging`)).status).toBe(403);
  });

  test('names the release and the model in between, and tells anybody the length', async () => {
    await shop.ship('daily', { model: 'terse' });
    await shop.serve('daily', asked(50));
    await ageTurns(reins, 1, "prompt = 'daily'");
    const { number } = await shop.ship('daily', { model: 'wordy' });
    await shop.serve('daily', asked(50));
    const day = await weekOf('daily', '&minutes=1440', viewer);
    expect(day.items).toMatchObject([{ kind: 'length', text: 'longer', examples: [] }]);
    expect(day.releases[0]).toMatchObject({ number, state: 'live' });
    expect(day.models).toEqual([
      { model: 'mock/terse', live: 1, candidate: 0 },
      { model: 'mock/wordy', live: 0, candidate: 1 },
    ]);
  });

  test('other questions are no change of the bot', async () => {
    await shop.ship('topical', { model: 'topical' });
    await shop.serve('topical', [...asked(90), ...asked(6, '怎么退货')]);
    await ageTurns(reins, 8, "prompt = 'topical'");
    await shop.serve('topical', [...asked(50), ...asked(50, '怎么退货')]);
    expect(await weekOf('topical')).toMatchObject({ items: [], questions: 'evened', tooFew: false });
  });

  test('of many turns it reads a bounded sample, from all over the period', async () => {
    await shop.ship('busy');
    await shop.serve('busy', asked(1));
    await ageTurns(reins, 8, "prompt = 'busy'");
    // Only the first third of the later period's turns say it, which the latest turns alone would not show.
    const copy = (count, days, ending) =>
      reins.sql(`INSERT INTO "Turn" SELECT copied.* FROM "Turn" AS turn, generate_series(1, ${count}) AS n,
        jsonb_populate_record(turn, jsonb_build_object(
        'requestId', '${days}-' || n, 'user', '${days}-' || n, 'reply', turn.reply || ${ending},
        'startedAt', turn."startedAt" + interval '${days * 24} hours' - n * interval '1 second')) AS copied
        WHERE turn.prompt = 'busy' AND turn."user" = 'busy-0'`);
    await ageTurns(reins, 2, 'false');
    await copy(1500, 0, "''");
    await copy(9000, 6, `CASE WHEN n > 6000 THEN '${WECHAT}' ELSE '' END`);
    const { candidate, liveTotal, candidateTotal } = saying(await weekOf('busy'), WECHAT);
    expect([liveTotal, candidateTotal]).toEqual([1000, 1000]);
    expect(Math.abs(candidate - 333)).toBeLessThan(90);
  });
});
