import { z } from 'zod';
import { parseRequest, worded } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import { asAppsOwn } from '@/lib/runtime/pass-through';
import { readJsonBody } from './call/body';
import { answer, type Call } from './call/call';
import { allowedModel, requireAllowedModels } from './call/destination';
import { CallerHangUp } from './call/hang-up';
import { ownFields, readHeaders } from './call/turn-request';

/** LangChain sends its texts as tokens, and OpenAI takes 300,000 of those in a call. */
const MOST_VALUES = 400_000;

const Body = z.looseObject({
  model: z.string(),
  input: z.custom(
    (input) => (typeof input === 'string' || Array.isArray(input)) && input.length > 0,
    worded({ en: 'must be a text, or a list of texts or tokens', zh: '须为一段文字，或文字、token 的列表' }),
  ),
  encoding_format: z.enum(['float', 'base64']).nullish(),
  reins: ownFields.reins,
});

const noProvider = () =>
  new Problem(403, 'key_has_no_provider', {
    cause: {
      en: "Embeddings go to the key's provider, and this key has none.",
      zh: '向量请求会发往密钥指定的模型服务，而此密钥没有指定。',
    },
    fix: {
      en: 'Make a key with a provider under Settings, Keys.',
      zh: '请在“设置 > 密钥”中创建指定了模型服务的密钥。',
    },
  });

const isPrompt = (id: string) =>
  new Problem(404, 'model_not_found', {
    cause: {
      en: `"${id}" is the id of a prompt, which has no embeddings and is never passed through.`,
      zh: `“${id}”是提示词的 ID：提示词没有向量，其 ID 也不会直通到模型服务。`,
    },
  });

/** OpenAI's clients ask for base64 by themselves, and would misread a provider that answers with numbers anyway. */
const asBase64 = (vector: number[] | string) =>
  typeof vector === 'string' ? vector : Buffer.from(Float32Array.from(vector).buffer).toString('base64');

/** OpenAI's embeddings. They count in the key's usage and limits, but are no turn. */
export async function embeddings(call: Call) {
  const { services, key, request, response } = call;
  if (!key.provider) throw noProvider();
  services.ports.models.admit(key);
  const signal = new CallerHangUp(response);
  const { reins, ...body } = parseRequest(Body, await readJsonBody(request, MOST_VALUES), 400);
  if (key.promptIds.has(body.model)) throw isPrompt(body.model);
  const model = allowedModel(key, body.model);
  requireAllowedModels(key, body);
  const scenario = reins?.scenario ?? readHeaders(call)['x-scenario'];
  const { vectors, tokens } = await services.ports.models
    .passEmbeddings({ project: key.project, key: key.id, scenario, provider: key.provider, body, signal })
    .catch((error) => Promise.reject(asAppsOwn(error)));
  const data = vectors.map((vector, index) => ({
    object: 'embedding',
    index,
    embedding: body.encoding_format === 'base64' ? asBase64(vector) : vector,
  }));
  answer(call, { object: 'list', data, model, usage: { prompt_tokens: tokens, total_tokens: tokens } });
}
