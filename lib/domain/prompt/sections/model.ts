import { z } from 'zod';
import { worded } from '../../parse';
import { Condition, Duration } from '../languages';

/** A provider's id, "/", and the provider's name for the model. */
export const ModelName = z
  .string()
  .max(300)
  .refine(
    (name) => /^[^/\s]+\/[^\s\p{Cc}\p{Cs}]+$/u.test(name),
    worded({
      en: 'Give both a provider and a model name, with no spaces. In YAML: provider/model, such as practice/nearest',
      zh: '模型服务和模型名称都要填写，且不能有空格。YAML 中写作“模型服务 ID/模型名称”，例如 practice/nearest',
    }),
  );

/** A model as its provider names it. */
export const ProvidersModel = z.string().refine(
  (name) => /^[^\s\p{Cc}\p{Cs}]{1,200}$/u.test(name),
  worded({
    en: "must be a model's name: 1 to 200 characters, with no spaces",
    zh: '须为模型名称：1 到 200 个字符，不含空格',
  }),
);

export function splitModelName(name: string) {
  const slash = name.indexOf('/');
  return { provider: name.slice(0, slash), model: name.slice(slash + 1) };
}

const between = (least: number, most: number, range: string) =>
  Duration.refine(
    (ms) => ms >= least && ms <= most,
    worded({ en: `Must be in the range ${range}`, zh: `须在 ${range} 范围内` }),
  );

const Wait = between(1, 3_600_000, '1ms–1h');
const Retries = z.int().min(0).max(5);
const Fallback = z.array(ModelName).max(10);

const sampling = {
  temperature: z.number().min(0).max(2).optional().describe('Higher is more varied'),
  top_p: z.number().min(0).max(1).optional().describe('Nucleus sampling'),
  max_tokens: z.int().positive().optional().describe('The longest reply, in tokens'),
  reasoning_effort: z
    .enum(['none', 'minimal', 'low', 'medium', 'high', 'xhigh'])
    .optional()
    .describe('How long a reasoning model thinks'),
  parameters: z
    .record(z.string(), z.json())
    .optional()
    .describe('Other fields of the request, sent as they are, such as seed or enable_thinking'),
};

const TableRow = z.strictObject({
  when: Condition.describe('CEL, such as length > 500 or facts.tier == "vip"'),
  use: ModelName.optional().describe('The model for these turns'),
  fallback: Fallback.optional().describe('Their fallback models'),
  timeout: Wait.optional().describe('Their timeout'),
  retries: Retries.optional().describe('Their retries'),
  ...sampling,
});

export const ModelSettings = z.strictObject({
  use: ModelName.describe('The provider\'s id, "/" and its name for the model'),
  fallback: Fallback.default([]).describe('Tried in order when the model fails before its first token'),
  ...sampling,
  timeout: Wait.default(60_000).describe('The longest wait for the first token, and between tokens'),
  retries: Retries.default(2).describe('Further attempts at each model after a temporary failure'),
  breaker: z
    .union([z.boolean(), z.strictObject({ slow: Wait.describe('A later first token counts against the model') })])
    .default(true)
    .describe('false turns the circuit breaker off'),
  cache: z
    .union([z.boolean().transform((on) => (on ? 600_000 : 0)), between(1, 604_800_000, '1ms–7d')])
    .optional()
    .describe('How long an identical request gets the same reply, such as 10m. Off by default.'),
  table: z
    .array(TableRow)
    .max(100)
    .optional()
    .describe('The first row whose condition holds overrides the settings above'),
});
export type ModelSettings = z.output<typeof ModelSettings>;

/** Every model that these settings can reach. */
export const modelsOf = (settings: ModelSettings): string[] => [
  ...new Set([settings, ...(settings.table ?? [])].flatMap(({ use, fallback }) => [use ?? [], fallback ?? []].flat())),
];

export const modelFields = { model: ModelSettings.describe('The model, and how it is called') };
