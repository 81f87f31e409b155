import { z } from 'zod';
import { Name } from '../../name';
import { worded } from '../../parse';
import { Condition } from '../languages';
import { ModelName } from './model';

const Tags = z.array(Name).min(1);

/** A prompt's id, or tags that exactly one other prompt carries. */
export type RouteTarget = string | { tags: string[] };

const Rule = z
  .strictObject({
    name: z.string().optional().describe('A label for people'),
    condition: Condition.optional().describe('CEL. The rule applies when it holds.'),
    intent: z.string().min(1).optional().describe('What the customer wants, in words. A model judges it.'),
    default: z
      .union([z.boolean(), Name])
      .optional()
      .describe('Applies when no other rule does: true, or the target itself'),
    target: z
      .union([Name, z.strictObject({ tags: Tags.describe('The same as tags beside target') })])
      .optional()
      .describe('The id of the prompt that answers'),
    tags: Tags.optional().describe('Instead of an id: the one prompt that has all of these tags'),
  })
  .transform(({ default: fallback, tags, ...rule }, context) => {
    const targets = [rule.target, tags && { tags }, typeof fallback === 'string' && fallback].filter(
      Boolean,
    ) as RouteTarget[];
    const isDefault = Boolean(fallback) || rule.condition?.source === 'default';
    const refuse = (en: string, zh: string) => context.addIssue({ code: 'custom', ...worded({ en, zh }) });
    if (targets.length !== 1)
      refuse('A rule needs one of "target" and "tags".', '每条规则需要“target”或“tags”，且只能有一个。');
    if (!isDefault && !rule.condition && !rule.intent)
      refuse(
        'A rule needs a "condition", an "intent" or "default: true".',
        '每条规则需要“condition”、“intent”或“default: true”。',
      );
    if (fallback && (rule.condition || rule.intent))
      refuse('The default rule takes no "condition" or "intent".', '默认规则不能带“condition”或“intent”。');
    return { ...rule, condition: isDefault ? undefined : rule.condition, isDefault, target: targets[0] as RouteTarget };
  });

/** Applies when its condition, if any, holds and its intent, if any, is the customer's. */
export type RoutingRule = z.output<typeof Rule>;

export const routingFields = {
  routing_rules: z
    .array(Rule)
    .max(100)
    .refine(
      (rules) => rules.filter(({ isDefault }) => isDefault).length < 2,
      worded({ en: 'Only one rule can be the default.', zh: '只能有一条默认规则。' }),
    )
    .transform((rules) => rules.toSorted((a, b) => Number(a.isDefault) - Number(b.isDefault)))
    .default([])
    .describe('Hands the turn to another prompt. The first rule that applies wins; with none, this prompt answers.'),
  intent_model: ModelName.optional().describe(
    "The model that judges each rule's intent. By default, this prompt's own.",
  ),
};
