import { serveChat } from '../../test/real/llama.mjs';
import { CHAT_MODEL } from '../../test/real/setup.mjs';
import { ok } from '../../test/support/session.mjs';

export const MODEL_OPTION = { model: { type: 'string', default: CHAT_MODEL } };

/** Serves a model of the Hugging Face hub to Reins. `use` is its name in a prompt. */
export async function connectModel(reins, model) {
  const server = await serveChat({ model });
  await ok(reins.admin.put('/providers/local', { kind: 'openai', baseUrl: `${server.url}/v1` }));
  return { use: `local/${model}`, stop: server.stop };
}

export const share = (count, total) => (total ? `${count}/${total} (${((100 * count) / total).toFixed(1)}%)` : '–');
