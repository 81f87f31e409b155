import fs from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { CHROMIUM, hurry } from '../support/browser.mjs';
import { seatCommittee } from '../support/committee.mjs';
import { startPanel } from '../support/panel.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt, ship } from '../support/ship.mjs';

describe.skipIf(!CHROMIUM)('the committee in the panel', () => {
  const panel = startPanel();
  let reins, browser, engineer, committee;
  beforeAll(async () => {
    ({ reins, browser } = panel);
    [engineer, committee] = await Promise.all([reins.as('engineer', 'Omar'), seatCommittee(reins)]);
    await ok(reins.admin.patch('/environments/production', { policy: { sandbox: 'optional', signatures: {} } }));
  });

  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
  const see = (page, text) => page.getByText(text).first().waitFor();
  async function confirm(page, name) {
    await press(page.getByRole('dialog'), name);
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }
  async function propose(page) {
    await press(page, 'Put it to the committee');
    await page.getByLabel('Note on output schema').fill('Replies are free text');
    await confirm(page, 'Submit');
    await page.waitForURL(/motions/);
    const id = page.url().split('/').at(-1);
    for (const seat of ['architecture', 'product'])
      await ok(committee[seat].post(`/motions/${id}/votes`, { vote: 'for' }));
  }
  async function voteFromHome(page, answer, reason) {
    await page.goto('/');
    await page.getByRole('link', { name: /准入 refunds/ }).click();
    await press(page, '表决');
    await page.getByRole('radio', { name: answer }).click();
    await page.getByRole('dialog').getByRole('textbox').fill(reason);
    await confirm(page, '提交表决');
  }

  test('a motion goes through a veto, a revision and a pass to its minutes', async () => {
    const prompt = {
      id: 'refunds',
      model: { use: 'practice/nearest' },
      messages: [{ role: 'system', content: 'Handle refunds.' }],
    };
    const staged = await ship(engineer, prompt);
    const [omar, lin] = await Promise.all([browser.page(engineer), browser.page(committee.legal, { locale: 'zh-CN' })]);
    await omar.goto(`/releases/${staged.id}`);
    await press(omar, 'Release to production');
    await confirm(omar, 'Open the release');
    await propose(omar);
    await see(omar, 'No prohibited words, classifier or masking');

    await voteFromHome(lin, '否决', '必须禁止“包退”');
    await hurry(lin, see(lin, '法务席位否决：必须禁止“包退”'));

    await savePrompt(engineer, { ...prompt, safety_constraints: [{ type: 'prohibited_words', words: ['包退'] }] });
    await omar.getByRole('link', { name: 'refunds #2' }).click();
    await see(omar, 'The legal seat vetoed it');
    await omar.getByRole('button', { name: /^Release what/ }).click();
    await confirm(omar, 'Open the release');
    await propose(omar);
    await see(omar, 'It revises motion 1');
    await see(omar, 'Prohibited words in replies');

    await voteFromHome(lin, '赞成', '已修改');
    await hurry(lin, see(lin, '已准入'));
    await omar.getByRole('link', { name: 'refunds #3' }).click();
    await omar.getByRole('button', { name: /^Start/ }).waitFor();

    await omar.goto('/governance?tab=meetings');
    await press(omar, 'New meeting');
    await press(omar, 'End the meeting');
    await confirm(omar, 'End the meeting');
    const [download] = await Promise.all([
      omar.waitForEvent('download'),
      omar.getByRole('link', { name: 'Download' }).click(),
    ]);
    const minutes = fs.readFileSync(await download.path(), 'utf8');
    expect(minutes).toMatch(/## 1\..*Vetoed.*必须禁止“包退”.*## 2\..*Passed.*Revises.*Replies are free text/s);
    expect(minutes).toContain(`[refunds](${reins.url}/prompts/refunds?project=${reins.project})`);
    expect(browser.errors).toEqual([]);
  });

  test.each([
    ['en-US', 'Go to', 'Decide on'],
    ['zh-CN', '前往', '是否采用'],
  ])(
    'in %s, a release points to its correction, and a motion keeps its ballot and its diff',
    async (locale, goTo, one) => {
      async function open(content) {
        const messages = [{ role: 'system', content }];
        await savePrompt(engineer, { id: locale, model: { use: 'practice/nearest' }, messages });
        return ok(engineer.post('/releases', { prompt: locale, environment: 'production' }));
      }
      const start = ({ id }) => ok(engineer.post(`/releases/${id}/start`));
      await ok(reins.admin.patch('/environments/production', { policy: { committee: 'never', canary: null } }));
      const first = await start(await open('Original'));
      const [wrong, right] = [await open('Mistaken'), await open('Corrected')];
      const page = await browser.page(engineer, { locale });
      await page.goto(`/releases/${wrong.id}`);
      await page.getByRole('link', { name: `${goTo} #${right.number}` }).click();
      await page.waitForURL(`**/${right.id}`);

      const { id } = await ok(engineer.post('/motions/choice', { releases: [wrong.id, right.id] }));
      await ok(engineer.post(`/releases/${wrong.id}/close`));
      for (const seat of ['architecture', 'product', 'legal'])
        await ok(committee[seat].post(`/motions/${id}/votes`, { vote: 'for', proposal: right.id }));
      await start(await open('Later'));
      await page.goto(`/governance/motions/${id}`);
      for (const text of [one, 'Original', 'Corrected', `#${first.number}`]) await see(page, text);
      expect(await page.getByText(/Mistaken|Later/).count()).toBe(0);
      expect(browser.errors).toEqual([]);
    },
  );
});
