import { z } from 'zod';
import { isObject } from '@/lib/domain/json';
import { parseRequest } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import { ProvidersModel } from '@/lib/domain/prompt/sections/model';
import type { OriginalCall } from '@/lib/runtime/ports/models';
import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import type { TurnRequest, Values } from '@/lib/runtime/turn/request';
import type { Call } from './call';

const Named = z.object({ model: ProvidersModel });

/** The name of a model that this key may call at its provider, or a Problem. */
export function allowedModel({ models }: Call['key'], given: unknown): string {
  const { model } = parseRequest(Named, { model: given }, 400);
  if (!models.length || models.includes(model)) return model;
  throw new Problem(403, 'model_not_allowed', {
    cause: {
      en: `"${model}" is neither a live prompt nor one of this key's models: ${models.join(', ')}.`,
      zh: `“${model}”既不是已上线的提示词，也不在此密钥可用的模型中：${models.join('、')}。`,
    },
  });
}

/** Routers take fallbacks, Anthropic's tools take advisers, and a server written in Go reads `Model` as `model`. */
const NAMES_MODELS = /^(models?|\w*fallbacks|tools)$/i;

/** Refuses a body that names, in any field, a model that the key does not list. */
export function requireAllowedModels(key: Call['key'], body: Values) {
  if (!key.models.length) return;
  for (const [field, value] of Object.entries(body))
    for (const named of NAMES_MODELS.test(field) ? [value].flat() : []) {
      // A fallback of an unknown form may name any model.
      const model = isObject(named) ? (named.model ?? (field !== 'tools' && JSON.stringify(named))) : named;
      if (model) allowedModel(key, model);
    }
}

/**
 * What answers to `model`. An existing app names a model and not a prompt, and then its key's provider or default
 * prompt answers. Neither stands in for a prompt that is not served, or they would be a way round its release.
 */
export function destinationOf(
  { services, key }: Call,
  model: string | null | undefined,
  original?: () => OriginalCall,
): Pick<TurnRequest, 'prompt' | 'passThrough'> {
  const { bundles } = services.ports;
  if (model && bundles.has(key, model)) return { prompt: model };
  if (model && key.promptIds.has(model)) throw noSuchPrompt(model, key.environment);
  if (key.provider && original)
    return { prompt: '', passThrough: { model: `${key.provider}/${allowedModel(key, model)}`, original: original() } };
  const prompt = key.defaultPrompt ?? model ?? '';
  if (!bundles.has(key, prompt)) throw noSuchPrompt(prompt, key.environment);
  return { prompt };
}
