import { beforeAll, describe, expect, test, vi } from 'vitest';
import { isInRollout } from '@/lib/domain/release/assignment';
import { CHROMIUM } from '../support/browser.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

const WORDS = {
  'en-US': {
    noData: 'No data',
    reassuring: /No harm seen|No clear gap|Evidence of safety|No regression detected/,
    waiting: 'Waiting to be counted: 3.',
    uncounted: 'Not counted, and checked only for gross harm: 2.',
    broken: 'Asked 5 times, 1 did worse than live every time.',
    failing: 'Half of the cases or more did not pass',
    sign: 'Sign',
    role: 'business',
  },
  'zh-CN': {
    noData: '暂无数据',
    reassuring: /未见异常|无明显差异|安全的证据|未发现效果变差/,
    waiting: '等待计入：3 个会话。',
    uncounted: '未计入对比、只检查有无严重问题：2 个会话。',
    broken: '其中 1 个问了 5 次，每次都比线上差。',
    failing: '至少一半的用例没有通过',
    sign: '签字',
    role: 'engineer',
  },
};

describe.skipIf(!CHROMIUM)('a release claims no more than its evidence shows', () => {
  const panel = startPanel();
  const signers = {};
  const ids: Record<string, string> = {};

  beforeAll(async () => {
    const { reins } = panel;
    const { admin } = reins;
    const app = await reins.key();
    for (const role of ['business', 'engineer']) signers[role] = await reins.as(role);
    const rows = (answer) => Array.from({ length: 6 }, (_, at) => ({ input: `Parcel ${at}`, output: answer(at) }));
    const right = (at) => `On van ${at}`;
    await saveCorpus(admin, 'cases', rows(right), 'cases');
    const answers = { right, slipped: (at) => (at ? right(at) : 'Lost'), wrong: () => 'Nobody knows' };
    for (const [id, answer] of Object.entries(answers)) await saveCorpus(admin, id, rows(answer));
    const messages = [{ role: 'system', content: 'Help' }];
    const prompt = (id, examples) => ({ id, model: { use: 'practice/nearest' }, messages, examples, cases: 'cases' });
    for (const id of ['empty', 'ab', 'broken']) await ship(admin, prompt(id, 'right'));
    const canary = { steps: [1, 50], every: '1h', look: '200ms', window: '200ms' };
    await ok(admin.patch('/environments/staging', { policy: { canary } }));

    async function open(id, examples, step, more = {}) {
      await savePrompt(admin, prompt(id, examples));
      ids[id] = (await ok(admin.post('/releases', { prompt: id, environment: 'staging', ...more }))).id;
      await ok(admin.post(`/releases/${ids[id]}/${step}`));
    }
    await open('empty', 'slipped', 'start');
    await open('ab', 'slipped', 'start', { plan: { kind: 'ab' } });
    await open('broken', 'slipped', 'sandbox');
    await open('first', 'wrong', 'sandbox', { environment: 'production' });

    const say = (model, user, conversation?) =>
      ok(
        app.post('/v1/chat/completions', {
          model,
          user,
          reins: { conversation },
          messages: [{ role: 'user', content: 'Parcel 1' }],
        }),
      );
    async function count(id, users) {
      for (const user of users) await say(id, user);
      const counted = async () => {
        const { exposures } = await ok(admin.get(`/releases/${ids[id]}/results`));
        return exposures.canary + exposures.live;
      };
      await vi.waitFor(async () => expect(await counted()).toBe(users.length), { timeout: 30_000, interval: 250 });
      // Later customers then stay uncounted, however long the test takes.
      await reins.sql(`UPDATE "Release" SET "nextLookAt" = now() + interval '1 hour' WHERE id = $1`, [ids[id]]);
    }
    const [{ salt }] = await reins.sql('SELECT salt FROM "Release" WHERE id = $1', [ids.empty]);
    const users = Array.from({ length: 40 }, (_, at) => `u${at}`).filter((user) => !isInRollout(salt, user, 1));
    await Promise.all(['empty', 'ab'].map((id) => count(id, users.slice(0, 20))));
    for (const user of users.slice(18, 23)) await say('ab', user, 'later');
  });

  test.each(Object.entries(WORDS))('in %s', async (locale, words) => {
    const page = await panel.browser.page(signers[words.role], { locale });
    const see = (text, within = page) => within.getByText(text).first().waitFor();
    async function visit(id, text) {
      await page.goto(`/releases/${ids[id]}`);
      await see(text, id === 'empty' ? page.getByRole('table') : page);
      expect(await page.locator('main').innerText()).not.toMatch(words.reassuring);
    }
    await page.goto(`/releases/${ids.ab}`);
    await see(`${words.waiting} ${words.uncounted}`);
    await visit('empty', words.noData);
    await visit('broken', words.broken);
    await visit('first', words.failing);

    await page.getByRole('button', { name: words.sign, exact: true }).click();
    const dialog = page.getByRole('dialog');
    const confirm = dialog.getByRole('button', { name: new RegExp(`^${words.sign}`) });
    expect(await confirm.isDisabled()).toBe(true);
    await dialog.getByRole('textbox').fill(`The cases are old, says ${words.role}`);
    await confirm.click();
    await dialog.waitFor({ state: 'detached' });
    await see(`The cases are old, says ${words.role}`);
    expect(panel.browser.errors).toEqual([]);
  });
});
