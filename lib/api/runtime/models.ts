import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import { answer, type Call, speaksAnthropic } from './call/call';

/** The live prompts, and then the models that the key passes through to. */
async function modelIds({ services, key }: Call): Promise<string[]> {
  const { bundles, models } = services.ports;
  const prompts = bundles.list(key).toSorted();
  if (!key.provider) return prompts;
  if (!key.models.length) models.admit(key);
  const passed = key.models.length ? key.models : await models.list(key.project, key.provider);
  return [...prompts, ...passed.filter((id) => !key.promptIds.has(id))];
}

const asModel = ({ request }: Call, id: string) =>
  speaksAnthropic(request)
    ? { id, type: 'model', display_name: id, created_at: new Date(0) }
    : { id, object: 'model', created: 0, owned_by: 'reins' };

export async function listModels(call: Call) {
  const ids = await modelIds(call);
  const data = ids.map((id) => asModel(call, id));
  const onlyPage = { has_more: false, first_id: ids[0] ?? null, last_id: ids.at(-1) ?? null };
  answer(call, speaksAnthropic(call.request) ? { data, ...onlyPage } : { object: 'list', data });
}

export async function getModel(call: Call, id: string) {
  const isPrompt = call.services.ports.bundles.list(call.key).includes(id);
  if (!isPrompt && !(await modelIds(call)).includes(id)) throw noSuchPrompt(id, call.key.environment);
  answer(call, asModel(call, id));
}
