import { databaseUnavailable } from '@/lib/adapters/database/link';
import { inputSchema, outputSchemas } from '@/lib/domain/prompt/call-schemas';
import type { CompiledPrompt } from '@/lib/domain/prompt/compile';
import { loadVersion } from '@/lib/serving/bundles/versions';
import { answer, type Call } from './call/call';

async function schemasOf({ services, key }: Call, prompt: string) {
  const { lock } = (await services.ports.bundles.assign(key, prompt, {})).bundle;
  const load = (id: string) => loadVersion(services.db, key.project, lock.prompts[id] as string);
  const root = await load(prompt);
  const all: CompiledPrompt[] = [];
  for (const id of Object.keys(lock.prompts)) all.push(id === prompt ? root : await load(id));
  const outputs = outputSchemas(root, all).flatMap(({ schema }) => schema ?? []);
  return { prompt, input: inputSchema(root, all), outputs };
}

/** The JSON Schemas of each live prompt's input and replies, from which a client in any language can make its types. */
export async function listSchemas(call: Call) {
  const { services, key } = call;
  if (!services.link.up) throw databaseUnavailable();
  const items = [];
  for (const prompt of services.ports.bundles.list(key).toSorted()) items.push(await schemasOf(call, prompt));
  answer(call, { items });
}
