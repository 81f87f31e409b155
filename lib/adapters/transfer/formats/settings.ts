import { isObject } from '@/lib/domain/json';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';
import type { DataNode } from '../reading/data-node';
import type { Importer } from '../reading/importer';
import type { DraftPrompt } from './draft';

/** Each tool's spelling, without case and underscores, and the field of the request that it means. */
const SAMPLING = new Map(
  Object.entries({
    temperature: 'temperature',
    topp: 'top_p',
    maxtokens: 'max_tokens',
    maxoutputtokens: 'max_tokens',
    maxcompletiontokens: 'max_tokens',
    reasoningeffort: 'reasoning_effort',
  }),
);
const PASSED_ON = new Map(
  Object.entries({
    seed: 'seed',
    stop: 'stop',
    stopsequences: 'stop',
    presencepenalty: 'presence_penalty',
    frequencypenalty: 'frequency_penalty',
  }),
);

const isEmpty = ({ value }: DataNode) => !value || (typeof value === 'object' && !Object.keys(value).length);

/** Names the key and never its value, which may be a secret. */
export function leaveOut(reading: Importer, field: DataNode) {
  if (field.value !== false && field.value !== 0 && isEmpty(field)) return;
  const name = field.path
    .filter((step) => typeof step === 'string')
    .slice(-3)
    .join('.');
  const message = { en: `"${name}" has no counterpart in Reins.`, zh: `Reins 中没有与“${name}”对应的设置。` };
  reading.note('left_out', message, field.place);
}

export function leaveOutOthers(reading: Importer, owner: DataNode, known: string) {
  for (const [key, field] of owner.entries) if (!known.split(' ').includes(key)) leaveOut(reading, field);
}

/** A tool becomes an action that the caller runs, as it did before. */
export function addTool(reading: Importer, draft: DraftPrompt, tool: DataNode, parameters: unknown) {
  const name = tool.get('name').text;
  if (!name) {
    const shown = tool.text ?? tool.get('type').text ?? '';
    const message = {
      en: `The tool "${shown}" is defined outside this file. Add it under "actions".`,
      zh: `工具“${shown}”的定义不在这个文件中，请在“动作”中自行添加。`,
    };
    return reading.note('left_out', message, tool.place);
  }
  draft.actions = [...(draft.actions ?? []), { name, description: tool.get('description').text, parameters }];
}

export const jsonContract = (schema: unknown): SchemaObject => (isObject(schema) ? { schema } : { format: 'json' });

/** Takes a model's settings, in OpenAI's spelling or another. `known` are keys that the caller has read. */
export function addModelSettings(reading: Importer, draft: DraftPrompt, settings: DataNode, known = '') {
  for (const [key, field] of settings.entries) {
    if (!field.isSet || known.split(' ').includes(key)) continue;
    const spelling = key.toLowerCase().replaceAll('_', '');
    const [sampling, passedOn] = [SAMPLING.get(spelling), PASSED_ON.get(spelling)];
    const type = field.get('type').text ?? field.text;
    const value = /^-?\d+(\.\d+)?$/.test(field.text ?? '') && passedOn !== 'stop' ? Number(field.text) : field.value;
    if (sampling) draft.settings = { ...draft.settings, [sampling]: value };
    else if (passedOn) draft.parameters = { ...draft.parameters, [passedOn]: value };
    else if (spelling === 'responseformat' && type?.startsWith('json'))
      draft.output_contract = jsonContract(field.get('json_schema').get('schema').value ?? field.get('schema').value);
    else if (spelling === 'responseformat' && type === 'text') continue;
    else if (spelling === 'tools' || spelling === 'functions')
      for (const item of field.items) {
        const tool = item.get('function').isSet ? item.get('function') : item;
        addTool(reading, draft, tool, tool.get('parameters', 'input_schema').value);
      }
    else leaveOut(reading, field);
  }
}
