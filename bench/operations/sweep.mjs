// The operations that the week's work does not reach. One that is refused here shows as "not timed".
import { seatCommittee } from '../../test/support/committee.mjs';
import { importFiles } from '../../test/support/imports.mjs';
import { startMockProvider } from '../../test/support/mock-provider.mjs';
import { KEYS } from '../../test/support/mock-wechat.mjs';
import { startReceiver } from '../../test/support/receiver.mjs';
import { PASSWORD } from '../../test/support/reins.mjs';
import { ok } from '../../test/support/session.mjs';
import { savePrompt, ship } from '../../test/support/ship.mjs';
import { promptOf } from './work.mjs';

export async function readEverything({ admin }, made, { operations }) {
  const { live, canary, row, requestId } = made;
  const ids = {
    prompts: 'main',
    corpora: 'large',
    releases: canary.id,
    environments: 'staging',
    conversations: 'chat-1',
    comparisons: made.comparison,
    'write-ups': made.writeUp,
    meetings: made.meeting,
    variants: made.variants,
    plugins: 'sign',
  };
  const values = { project: 'default', environment: 'staging', prompt: 'main', revision: 1, number: 1, row, requestId };
  const queries = {
    'lineage.moment': `requestId=${requestId}`,
    'write-ups.draft': `release=${canary.id}`,
    'conversations.events': 'environment=staging&user=user-1',
    'ratios.triage': 'prompt=prompt-1&ratio=emoji',
    'ratios.series': 'fit=true',
  };
  for (const { name, method, path, parameters } of operations) {
    if (method !== 'GET') continue;
    const fingerprint = name === 'prompts.version' ? made.version : live.bundle;
    const known = { ...values, fingerprint, id: ids[path.split('/')[5]] };
    const query = parameters
      .filter((each) => each.in === 'query' && each.required)
      .map((each) => [each.name, known[each.name]]);
    const url = `${path.replace(/\{(\w+)\}/g, (_, key) => known[key])}?${queries[name] ?? new URLSearchParams(query)}`;
    for (let run = 0; run < (name.endsWith('export') ? 1 : 3); run++) await admin.get(url);
  }
}

/** Lines such as `POST /path`, each with its body. */
async function send(session, calls) {
  for (const [line, body] of Object.entries(calls)) {
    const [method, path] = line.split(' ');
    const reply = await session.call(method, path, method === 'GET' || method === 'DELETE' ? undefined : body);
    if (reply.status >= 300) console.error(`${line}: ${reply.body.detail}`);
  }
}

async function steerReleases({ admin }, { team }, { canary }) {
  const reason = 'A drill';
  const at = `/releases/${canary.id}`;
  await send(team.engineer, {
    [`POST ${at}/comments`]: { text: reason },
    [`PUT ${at}/testers`]: { users: ['user-1'] },
    [`POST ${at}/percent`]: { percent: 5 },
    [`POST ${at}/pause`]: { reason },
    [`POST ${at}/resume`]: { reason },
    [`POST ${at}/promote`]: { reason },
    [`POST ${at}/rollback`]: { reason },
  });
  const staged = await ship(admin, promptOf('Promoted.'));
  const { id } = await ok(admin.post(`/releases/${staged.id}/promotion`, { environment: 'production' }));
  await send(admin, {
    [`PUT /releases/${id}/plan`]: { kind: 'gradual' },
    [`POST /releases/${id}/emergency`]: { reason },
    [`POST /releases/${id}/rollback`]: { reason },
  });
}

async function edit({ admin }, { rows, team }, made) {
  const { source, revision } = await ok(admin.get('/prompts/main'));
  const turn = { of: { source }, messages: [{ role: 'user', content: rows[0].input }] };
  const form = new FormData();
  form.set('file', new File([rows.map((row) => JSON.stringify(row)).join('\n')], 'rows.jsonl'));
  await importFiles(admin, { 'greet.prompt': 'Hello {{name}}.' }, { model: 'practice/nearest' });
  await send(admin, {
    'POST /prompt-checks': { source },
    'POST /impact': { corpus: 'large' },
    'POST /playground/renders': turn,
    'POST /playground/turns': turn,
    [`POST /turns/${made.requestId}/replay`]: {},
    'POST /prompts/main/restore': { revision: 1, base: revision },
    'PUT /prompts/main/owners': { owners: [team.business.id] },
    'POST /prompts/main/keep': {},
    'DELETE /prompts/greet': {},
    'POST /corpora/large/import/preview': form,
    'POST /corpora/large/search': { question: rows[1].input },
    'POST /corpora/large/quality/fix': { check: 'duplicate' },
    [`PATCH /corpora/large/comments/${made.comment}`]: { resolved: true },
    'POST /corpora/large/restore': { revision: 1, base: (await ok(admin.get('/corpora/large'))).revision },
    [`POST /versions/${(await ok(admin.get('/prompts/main/revisions/2'))).fingerprint}/withdraw`]: {
      reason: 'A drill',
    },
    'POST /behind/releases': { environment: 'staging' },
    'POST /corpora': { id: 'spare', kind: 'examples' },
    'DELETE /corpora/spare': {},
    [`PATCH /write-ups/${made.writeUp}`]: { base: 1, title: 'A drill' },
    [`DELETE /write-ups/${made.writeUp}`]: {},
  });
}

async function govern(reins, { meeting }) {
  const { admin } = reins;
  const committee = await seatCommittee(reins);
  await savePrompt(admin, promptOf('New.', { id: 'new', examples: 'small' }));
  const release = await ok(admin.post('/releases', { prompt: 'new', environment: 'production' }));
  const { id } = await ok(admin.post('/motions/admission', { release: release.id }));
  await send(committee.product, { [`POST /motions/${id}/votes`]: { vote: 'for' } });
  await send(admin, {
    [`GET /motions/${id}`]: {},
    [`POST /motions/${id}/withdraw`]: {},
    [`POST /releases/${release.id}/close`]: {},
    'POST /motions/policy': { environment: 'production', policy: { quality: 'warn' } },
    [`PATCH /meetings/${meeting}`]: { title: 'January' },
    [`POST /meetings/${meeting}/close`]: {},
    [`POST /meetings/${meeting}/send`]: {},
  });
}

async function connectChannel({ admin }, model) {
  const channel = { ...KEYS, name: 'Desk', environment: 'staging', prompt: 'main', enabled: false, apiUrl: model.url };
  const at = `/channels/${(await ok(admin.post('/channels', channel))).id}`;
  await send(admin, {
    [`GET ${at}`]: {},
    [`GET ${at}/files`]: {},
    [`GET ${at}/messages`]: {},
    [`PATCH ${at}`]: { name: 'Front desk' },
    [`DELETE ${at}`]: {},
  });
}

async function administer({ admin }, { caller }, model) {
  const member = await ok(admin.post('/members', { email: 'new@example.com', name: 'New', roles: ['viewer'] }));
  await send(admin, {
    [`PATCH /members/${member.id}`]: { roles: ['business'] },
    [`POST /members/${member.id}/invite`]: {},
    [`DELETE /members/${member.id}`]: {},
    [`POST /keys/${caller.id}/rotate`]: {},
    [`DELETE /keys/${caller.id}`]: {},
    'POST /api/v1/projects': { id: 'second', name: 'Second' },
    'POST /environments': { id: 'preview' },
    'PATCH /environments/preview': { policy: { quality: 'warn' } },
    'PUT /environments/preview/context/values/season': { value: 'winter' },
    'DELETE /environments/preview/context/values/season': {},
    'DELETE /environments/preview': {},
    'PUT /providers/mock': { kind: 'openai', baseUrl: model.url, apiKey: 'sk-mock' },
    'POST /providers/mock/test': {},
    'PATCH /models/mock%2Fchat': { price: { input: 0.1, output: 0.3 } },
    'DELETE /providers/mock': {},
    'POST /plugins/inspect': { source: 'export function beforeModel() {}' },
    'DELETE /plugins/sign': {},
    'POST /webhooks/shop/test': {},
    'DELETE /webhooks/shop': {},
    'PUT /judge': { perDay: 0 },
    'PATCH /alerts/rules/emoji': { enabled: true },
    'POST /alerts/check': {},
    'POST /retirements/check': {},
    'PUT /privacy': { textDays: 30, figureDays: 400 },
    'POST /privacy/find': { user: 'u7' },
    'POST /privacy/export': { user: 'u7' },
    'POST /privacy/erase': { user: 'u7' },
    'POST /api/v1/me/password': { current: PASSWORD, password: `${PASSWORD}!` },
  });
}

export async function doTheRest(reins, shop, made) {
  const [model, receiver] = [await startMockProvider(), await startReceiver(reins.admin, 'shop', ['reports'])];
  try {
    await steerReleases(reins, shop, made);
    await edit(reins, shop, made);
    await govern(reins, made);
    await connectChannel(reins, model);
    await administer(reins, shop, model);
  } finally {
    await Promise.all([model.close(), receiver.close()]);
  }
}
