import { afterAll, beforeAll, expect, test } from 'vitest';
import { PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

const EDITORS = 'admin engineer business';
const MEMBERS = `${EDITORS} committee legal viewer`;

/** Who may call what, written out apart from the code. `key` is an admin's deploy key. */
const ALLOWED = {
  [`${MEMBERS} key`]: `
    alerts.list alerts.rules audit.export audit.list audit.verify committee.get comparisons.get comparisons.list
    context.list corpora.comments corpora.diff corpora.export corpora.get corpora.list corpora.pages corpora.revision
    corpora.revisions corpora.rows environments.get environments.list inbox.alerts inbox.count jobs.get judge.get
    lineage.dependencies lineage.impact lineage.moment lineage.row lineage.versions meetings.get meetings.list
    meetings.minutes members.list models.list motions.get motions.list plugins.list privacy.retention prompts.check
    prompts.diff prompts.get prompts.list prompts.owners prompts.revision prompts.revisions prompts.tags
    prompts.version providers.list quality.bundle quality.check quality.fix ratios.attribution ratios.list ratios.series
    ratio-definitions.get ratio-definitions.list
    behaviour.sandbox behaviour.canary behaviour.periods reports.changes judge.report
    ratios.triage releases.behind releases.checklist releases.comments releases.events releases.get releases.list
    releases.plans releases.results replicas.list reports.health retirements.list retrieval.search sandbox.replies
    sandbox.report sandbox.variables usage.read variants.get variants.list versions.withdrawn corpora.row-history
    channels.download channels.files channels.get channels.list releases.sample-input releases.setup-gaps
    lineage.lead-time projects.export write-ups.draft write-ups.get write-ups.list observed.get observed.list`,
  [`${EDITORS} committee legal key`]: 'comparisons.cancel comparisons.start playground.render playground.turn',
  [`${EDITORS} committee legal`]: `
    corpora.comment meetings.close meetings.edit meetings.open meetings.send motions.admission motions.choice
    motions.conclude motions.policy motions.withdraw releases.comment releases.settle corpora.resolve-comment
    write-ups.change write-ups.create write-ups.delete`,
  [`${EDITORS} legal key`]: `
    actions.get actions.list conversations.events feedback.list feedback.topics inbox.replies turns.get turns.list
    turns.replay ratio-definitions.preview channels.messages observed.proof observed.text
    judge.disagreements judge.turn`,
  [`${EDITORS} key`]: `
    imports.create observed.adopt ratio-definitions.save ratio-definitions.remove judge.preview
    channels.remove-file channels.upload
    context.delete context.push corpora.create corpora.delete corpora.edit corpora.import corpora.preview corpora.restore
    prompts.delete prompts.restore prompts.save prompts.setOwners quality.unwaive quality.waive releases.close
    releases.create releases.keep releases.pause releases.plan releases.promotion releases.resume releases.rollback
    releases.start releases.testers retirements.check retirements.keep sandbox.cancel sandbox.estimate sandbox.resume
    sandbox.start variants.cancel variants.estimate variants.pick variants.start lineage.release-behind`,
  [EDITORS]: 'actions.decide channels.hand-back inbox.acknowledge inbox.review releases.sign judge.draw judge.label',
  'admin engineer key': 'judge.set models.change providers.test releases.percent releases.promote',
  'admin engineer':
    'alerts.check alerts.tune keys.create keys.list keys.revoke keys.rotate notices.list notices.resend',
  'admin engineer legal': 'versions.withdraw',
  'admin legal': 'privacy.erase privacy.export privacy.find privacy.retain',
  'committee legal': 'motions.vote releases.admit',
  admin: `
    channels.change channels.check channels.create channels.remove
    committee.set environments.change environments.create environments.remove members.add members.changeRoles
    members.invite members.remove plugins.get plugins.inspect plugins.install plugins.remove providers.delete
    providers.put releases.emergency webhooks.list webhooks.remove webhooks.save webhooks.test`,
  [`${MEMBERS} outsider`]: 'me.changePassword me.get projects.create',
  [`${MEMBERS} key runtime-key outsider nobody`]:
    'demo.get invites.accept invites.get prompts.schema setup.complete setup.get',
};

const REFUSALS = ['not_signed_in', 'forbidden', 'people_only', 'not_a_member', 'wrong_key_scope'];

let reins;
const callers = {};

beforeAll(async () => {
  reins = await startReins();
  for (const role of MEMBERS.split(' ')) callers[role] = await reins.as(role);
  const outsider = { email: 'outsider@example.com', password: PASSWORD };
  await ok(reins.admin.post('/api/v1/projects', { id: 'other', name: 'Other' }));
  await ok(reins.admin.post('/api/v1/projects/other/members', { ...outsider, name: 'Outsider', roles: ['admin'] }));
  Object.assign(callers, {
    key: await reins.key({ scope: 'deploy' }),
    'runtime-key': await reins.key(),
    outsider: reins.session(),
    nobody: reins.session(),
  });
  await ok(callers.outsider.logIn(outsider));
});
afterAll(() => reins.stop());

test('every operation admits exactly whom the table says, before it reads its input', async () => {
  const { paths } = await ok(callers.nobody.get('/api/v1/openapi.json'));
  const table = Object.entries(ALLOWED).flatMap(([who, names]) =>
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, who]),
  );
  const names = Object.values(paths).flatMap((methods) => Object.values(methods).map(({ operationId }) => operationId));
  const unlisted = names.filter((name) => !table.some(([listed]) => listed === name));
  expect(unlisted, 'Add each new operation to ALLOWED, at the top of this file').toEqual([]);
  const admitted = {};
  for (const [template, methods] of Object.entries(paths)) {
    const path = template.replace('{project}', 'default').replace(/\{\w+\}/g, 'x');
    for (const [method, { operationId }] of Object.entries(methods)) {
      // The body is broken and the ids name nothing, so an admitted call changes nothing.
      const tries = Object.entries(callers).map(async ([name, caller]) => {
        const { status, body } = await caller.call(method.toUpperCase(), path, method === 'get' ? undefined : '{');
        expect(status, operationId).toBeLessThan(500);
        return [401, 403].includes(status) && REFUSALS.includes(body.code) ? [] : [name];
      });
      admitted[operationId] = (await Promise.all(tries)).flat().join(' ');
    }
  }
  expect(admitted).toEqual(Object.fromEntries(table));
});
