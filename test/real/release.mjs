import { ok } from '../support/session.mjs';
import { until } from '../support/until.mjs';

/** A model on one core answers one question at a time, so more at once would only wait, and time out. */
export async function runSandbox(session, id, options) {
  await ok(session.post(`/releases/${id}/sandbox`, { concurrency: 1, ...options }));
  const hasEnded = async () => !(await ok(session.get(`/releases/${id}`))).sandbox.running;
  await until('the sandbox', hasEnded, { seconds: 900, everyMs: 250 });
  return ok(session.get(`/releases/${id}/sandbox`));
}

/** Takes what is saved through the sandbox and two signatures, and starts it in production. */
export async function review({ business, engineer }, prompt, sandboxOptions) {
  const { id } = await ok(business.post('/releases', { prompt, environment: 'production' }));
  const sandbox = await runSandbox(business, id, sandboxOptions);
  const { digest } = await ok(business.get(`/releases/${id}`));
  for (const [as, signer] of Object.entries({ business, engineer }))
    await ok(signer.post(`/releases/${id}/signatures`, { as, digest }));
  return { sandbox, release: await ok(engineer.post(`/releases/${id}/start`)) };
}
