import { z } from 'zod';
import type { Prompt } from '../prompt/schema';
import { joinWordings, type Wording } from '../wording';

export const CheckItem = z.enum(['input_schema', 'output_schema', 'safety_constraints']);
export type CheckItem = z.infer<typeof CheckItem>;

export const CHECK_NAMES: Record<CheckItem, Wording> = {
  input_schema: { en: 'Input schema', zh: '输入结构' },
  output_schema: { en: 'Output schema', zh: '输出结构' },
  safety_constraints: { en: 'Safety constraints', zh: '安全约束' },
};

/** `found` is read from the prompt, and cannot be edited. `note` is the proposer's. */
export type ChecklistEntry = { prompt: string; item: CheckItem; present: boolean; found: Wording; note: string | null };

const FIELDS_NAMED = 12;

function fieldsOf({ json }: NonNullable<Prompt['input_schema']>): Wording {
  const names = Object.keys(json.properties ?? {});
  const shown = [...names.slice(0, FIELDS_NAMED), ...(names.length > FIELDS_NAMED ? ['…'] : [])];
  return names.length
    ? { en: `Fields: ${shown.join(', ')}`, zh: `字段：${shown.join('、')}` }
    : { en: 'A schema without named fields', zh: '已定义结构，但没有具名字段' };
}

type Findings = (Wording | false | 0 | undefined)[];

function ofOutput({ output_contract: contract }: Prompt): Findings {
  if (!contract) return [];
  const { schema, format, language, max_length, required_patterns, rules, banned, judge } = contract;
  const demands = required_patterns.length + rules.length;
  return [
    schema ? fieldsOf(schema) : format && { en: `Format: ${format}`, zh: `格式：${format}` },
    language && { en: `Language: ${language}`, zh: `语言：${language}` },
    max_length !== undefined && { en: `At most ${max_length} characters`, zh: `最多 ${max_length} 个字` },
    demands > 0 && { en: `Rules for replies: ${demands}`, zh: `${demands} 条回复规则` },
    banned && { en: 'Banned phrases', zh: '禁用表达' },
    judge && { en: 'A model judges replies', zh: '由模型评判回复' },
  ];
}

const ofSafety = ({ safety_constraints: safety }: Prompt): Findings => [
  safety?.input && { en: "Prohibited words in customers' messages", zh: '检查客户消息中的违禁词' },
  safety?.output && { en: 'Prohibited words in replies', zh: '检查回复中的违禁词' },
  safety?.classifier && { en: 'A safety classifier', zh: '安全分类器' },
  safety?.mask && { en: 'Personal data is masked', zh: '个人信息脱敏' },
];

const WITHOUT: Record<CheckItem, Wording> = {
  input_schema: { en: 'Whatever callers pass is accepted', zh: '调用方传入的内容不做校验' },
  output_schema: { en: 'Replies may take any form', zh: '回复的形式不受约束' },
  safety_constraints: { en: 'No prohibited words, classifier or masking', zh: '没有违禁词、安全分类器或脱敏' },
};

export function checklistOf(prompt: Prompt): ChecklistEntry[] {
  const findings: Record<CheckItem, Findings> = {
    input_schema: [prompt.input_schema && fieldsOf(prompt.input_schema)],
    output_schema: ofOutput(prompt),
    safety_constraints: ofSafety(prompt),
  };
  return CheckItem.options.map((item) => {
    const parts = findings[item].filter((part) => !!part);
    const joined = joinWordings(parts, '; ', '；');
    const present = parts.length > 0;
    return { prompt: prompt.id, item, present, found: present ? joined : WITHOUT[item], note: null };
  });
}
