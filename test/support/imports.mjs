import { ok } from './session.mjs';

/** Posts files given as `{path: text or bytes}` to the importers. */
export function importFiles(session, files, fields = {}, headers = {}) {
  const form = new FormData();
  for (const [path, content] of Object.entries(files)) form.append('file', new File([content], path));
  for (const [name, value] of Object.entries(fields)) form.set(name, value);
  return session.post('/imports', form, headers);
}

/** Releases a saved prompt to staging, and gives what a model would be sent as `[role, text]`. */
export async function released({ admin }, caller, prompt, input = {}) {
  const { id } = await ok(admin.post('/releases', { prompt, environment: 'staging' }));
  await ok(admin.post(`/releases/${id}/start`));
  const { messages } = await ok(caller.post('/v1/render', { model: prompt, reins: { input } }));
  return messages.map(({ role, content }) => [role, content]);
}
