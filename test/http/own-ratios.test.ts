import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lastWeekEnd } from '@/lib/domain/alerts/health';
import { ageTurns } from '../support/age-turns.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

let rt, reins, admin, receiver;
beforeAll(async () => {
  rt = await startRuntime();
  ({ reins } = rt);
  ({ admin } = reins);
  receiver = await startReceiver(admin, 'on-call', ['alerts', 'reports']);
  rt.mock.reply(({ messages }) => messages.at(-1).content.split('say ').at(-1));
});
afterAll(() => Promise.all([rt.stop(), receiver.close()]));

const soon = (read) => expect.poll(read, { timeout: 20_000 });
const CHINESE = { 'accept-language': 'zh' };
const define = async (id, settings) => {
  await ok(admin.put(`/ratio-definitions/${encodeURIComponent(id)}`, settings));
  await soon(async () => (await ok(admin.get('/ratio-definitions'))).items.some(({ counting }) => counting)).toBe(
    false,
  );
};
/** So many turns, of which the first `marked` get these words as their reply. */
async function traffic(prompt, turns, marked = 0, words = 'Try Acme') {
  const replies = Array.from({ length: turns }, (_, at) =>
    rt.chat(prompt, `say ${at < marked ? words : `Fine ${at}`}`),
  );
  const ids = (await Promise.all(replies)).map(({ headers }) => headers.get('x-request-id'));
  await ok(admin.get('/ratios'));
  return ids;
}
/** By way of a time long ago, since a rollup may not land on another that has yet to move. */
async function moveBack(prompt, interval) {
  await reins.sql(`UPDATE "RatioDefinition" SET "firstTurnAt" = now() - interval '30 days'`);
  for (const by of ['1000 days', `-1000 days ${interval}`])
    await reins.sql(
      `WITH own AS (UPDATE "OwnRollup" SET start = start - $2::interval WHERE prompt = $1)
       UPDATE "Rollup" SET start = start - $2::interval WHERE prompt = $1`,
      [prompt, by],
    );
}
const firing = async (rule) => (await ok(admin.post('/alerts/check'))).items.filter((alert) => alert.rule === rule);
const triage = (prompt, ratio) => ok(admin.get(`/triage?${new URLSearchParams({ prompt, ratio })}`));

describe('an own ratio', () => {
  const NAME = { en: 'Rivals <!channel>', zh: '提到竞品' };

  test('alerts once it rises, by its name alone, and leads to the rows that have its words', async () => {
    const rows = Array.from({ length: 10 }, (_, at) => ({
      input: `Q${at}`,
      output: at < 4 ? `ＡＣＭＥ ${at}` : `No ${at}`,
    }));
    await saveCorpus(admin, 'tips', rows);
    await rt.release('shop', { examples: { corpus: 'tips' } });
    await traffic('shop', 60, 1);
    await define('竞品', { name: NAME, words: ['acme'], prompts: ['shop'] });
    expect(await firing('竞品')).toEqual([]);

    await moveBack('shop', '12 hours');
    await traffic('shop', 30, 15);
    const [alert] = await firing('竞品');
    expect(alert.title).toContain('shop: "Rivals <!channel>" at');
    expect(alert.body).toContain('Usually it is');
    expect((await ok(admin.get('/alerts', CHINESE))).items.find(({ id }) => id === alert.id).title).toContain(
      '“提到竞品”',
    );
    const query = new URL(alert.link, reins.url).searchParams;
    query.delete('tab');
    expect(await ok(admin.get(`/triage?${query}`))).toMatchObject({
      ratio: '竞品',
      layer: 'examples',
      corpora: [{ corpus: 'tips', rows: 10, showing: 4 }],
    });
    expect(await ok(admin.get(`/write-up-draft?alert=${alert.id}`))).toMatchObject({ layer: 'examples' });
    await soon(() => receiver.events.filter(({ data }) => data.rule === '竞品')).toHaveLength(1);
    expect(JSON.stringify(receiver.events)).not.toMatch(/acme/i);
  });

  test('is in Prometheus, for the prompts that it watches', async () => {
    await rt.release('other');
    await traffic('other', 1);
    const { key } = await reins.key({ scope: 'deploy' });
    const text = await (await fetch(`${reins.url}/metrics`, { headers: { authorization: `Bearer ${key}` } })).text();
    const lines = text.split('\n').filter((line) => line.includes('"竞品"'));
    expect(lines.map((line) => line.split('{')[0])).toEqual(
      ['ratio_events_total', 'ratio_events_total', 'ratio_base_total', 'alerts_firing'].map((name) => `reins_${name}`),
    );
    // The earlier turns may lie in last month.
    expect(lines[0]).toMatch(/prompt="shop".* 1[56]$/);
  });

  test('has a rule to tune, and its alert ends under the old name when it is redefined or removed', async () => {
    const rule = async () => (await ok(admin.get('/alerts/rules', CHINESE))).items.find(({ id }) => id === '竞品');
    const path = `/alerts/rules/${encodeURIComponent('竞品')}`;
    expect(await rule()).toMatchObject({ name: '提到竞品', enabled: true, threshold: 0.05, unit: 'points' });
    await ok(admin.patch(path, { threshold: 0.1 }));
    await define('竞品', { name: 'Renamed', words: ['acme'], prompts: ['shop'] });
    expect(await firing('竞品')).toHaveLength(1);

    await ok(admin.delete(`/ratio-definitions/${encodeURIComponent('竞品')}`));
    expect(await firing('竞品')).toEqual([]);
    await soon(() => receiver.events.findLast(({ data }) => data.rule === '竞品')).toMatchObject({
      type: 'alert.closed',
      data: { title: expect.stringContaining('Rivals'), body: expect.stringContaining('removed') },
    });
    expect([await rule(), (await admin.patch(path, { enabled: false })).status]).toEqual([undefined, 422]);
    await define('竞品', { event: 'rival' });
    expect(await rule()).toMatchObject({ threshold: 0.05 });
  });

  test('that counts conversions waits for their reports before it calls a fall', async () => {
    await rt.release('sales');
    await define('sale', { event: 'converted', worse: 'down', prompts: ['sales'] });
    for (const requestId of (await traffic('sales', 40)).slice(20))
      await ok(rt.app.post('/v1/feedback', { requestId, events: { converted: true } }));
    await soon(async () => (await ok(admin.get('/ratios?prompt=sales'))).items[0].ratios.sale.count).toBe(20);
    await moveBack('sales', '12 hours');
    await traffic('sales', 40);
    expect(await firing('sale')).toEqual([]);
    await moveBack('sales', '30 minutes');
    expect(await firing('sale')).toMatchObject([{ title: 'sales: "sale" at 0%' }]);
  });

  test("alerts outside a prompt's range, as latency does over its ceiling", async () => {
    await define('sorry', { words: ['sorry'] });
    const ratios = { sorry: { max: 0.05 }, latency: { max_p95: '1ms' } };
    await rt.release('strict', { ratios, messages: [system('Never say sorry.')] });
    await traffic('strict', 20, 10, 'Sorry');
    for (const rule of ['sorry', 'latency'])
      expect(await firing(rule)).toContainEqual(
        expect.objectContaining({ body: expect.stringContaining("the prompt's limit") }),
      );
    expect(await triage('strict', 'sorry')).toMatchObject({ layer: 'prompt' });
  });

  test("is triaged for an app's own prompt too, and an unknown one is named", async () => {
    const app = await reins.key({ provider: 'main' });
    const messages = [system('Always say sorry first.'), user('say Sorry')];
    const reply = await app.post('/v1/chat/completions', { model: 'gpt-4o', messages });
    const { prompt } = await ok(admin.get(`/turns/${reply.headers.get('x-request-id')}`));
    await soon(() => triage(prompt, 'sorry')).toMatchObject({ layer: 'prompt', reading: { sum: 1, total: 1 } });
    await define('asked', { words: ['sorry'], in: 'question' });
    expect(await triage(prompt, 'asked')).toMatchObject({ layer: 'context' });
    expect((await admin.get('/triage?prompt=strict&ratio=sory')).body.cause).toContain('Did you mean "sorry"');
  });

  test('is in the weekly report, beside what changed', async () => {
    await rt.release('weekly');
    await define('upsell', { name: 'Upselling', words: ['premium'], prompts: ['weekly'] });
    const daysAgo = Math.floor((Date.now() - lastWeekEnd(Date.now())) / 86_400_000) + 3;
    const fresh = `prompt = 'weekly' AND "startedAt" > now() - interval '1 day'`;
    await traffic('weekly', 60);
    await Promise.all([moveBack('weekly', '168 hours'), ageTurns(reins, daysAgo + 7, fresh)]);
    await traffic('weekly', 60, 60, `Why not try our premium plan? ${'It has so much more to offer you. '.repeat(4)}`);
    await Promise.all([moveBack('weekly', `${24 * daysAgo} hours`), ageTurns(reins, daysAgo, fresh)]);

    expect((await ok(admin.get('/reports/health?week=1'))).ratios[0]).toMatchObject({
      name: 'Upselling',
      now: { count: 60, total: 60 },
      before: { count: 0, total: 60 },
      verdict: 'worse',
    });
    const { items } = await ok(admin.get('/reports/health/changes?week=1'));
    expect(items).toMatchObject([{ prompt: 'weekly' }]);
    await reins.sql(`UPDATE "AlertDesk" SET "reportedAt" = now() - interval '8 days'`);
    await ok(admin.post('/alerts/check'));
    const report = () => receiver.events.find(({ type }) => type === 'report.weekly')?.data.body;
    await soon(report).toContain('Upselling: 100%, against 0% the week before');
    expect(report()).toContain(items[0].sentences[0]);
    expect(report()).not.toContain('premium');
  });
});
