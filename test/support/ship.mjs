import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { ok } from './session.mjs';

/** Saves a prompt, given as an object, over whatever is there. */
export async function savePrompt(session, prompt) {
  const path = `/prompts/${encodeURIComponent(prompt.id)}`;
  const { revision: base } = (await session.get(path)).body;
  return ok(session.put(path, { source: stringify(prompt), base }));
}

export function upload(session, id, file, fields = {}) {
  const form = new FormData();
  form.set('file', file);
  for (const [name, value] of Object.entries({ kind: 'examples', mode: 'replace', ...fields })) form.set(name, value);
  return session.post(`/corpora/${encodeURIComponent(id)}/import`, form);
}

/** Replaces a corpus with these rows. */
export const saveCorpus = (session, id, rows, kind = 'examples') =>
  ok(upload(session, id, new File([rows.map((row) => JSON.stringify(row)).join('\n')], 'rows.jsonl'), { kind }));

/** Saves a prompt and starts it in an environment that needs no review. */
export async function ship(session, prompt, environment = 'staging') {
  await savePrompt(session, prompt);
  const { id } = await ok(session.post('/releases', { prompt: prompt.id, environment }));
  return ok(session.post(`/releases/${id}/start`));
}

/** Takes what is saved through review in production, and starts it. */
export async function releaseToProduction({ business, engineer }, prompt) {
  const { id } = await ok(business.post('/releases', { prompt, environment: 'production' }));
  let release = await ok(business.post(`/releases/${id}/sandbox`));
  for (let tries = 0; tries < 1200 && release.blockers.some(({ code }) => code === 'sandbox'); tries++) {
    await sleep(100);
    release = await ok(business.get(`/releases/${id}`));
  }
  await ok(business.post(`/releases/${id}/signatures`, { as: 'business', digest: release.digest }));
  await ok(engineer.post(`/releases/${id}/signatures`, { as: 'engineer', digest: release.digest }));
  return ok(engineer.post(`/releases/${id}/start`));
}
