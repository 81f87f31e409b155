import { z } from 'zod';
import { Name } from '../name';
import type { SchemaNode } from '../schema-outline';
import { outlineOf } from '../validation';
import { JsonSchema, Template } from './languages';
import { actionsFields } from './sections/actions';
import { corporaFields } from './sections/corpora';
import { memoryFields } from './sections/memory';
import { modelFields } from './sections/model';
import { outputFields } from './sections/output';
import { pluginsFields } from './sections/plugins';
import { ratiosFields } from './sections/ratios';
import { routingFields } from './sections/routing';
import { safetyFields } from './sections/safety';
import { weavingFields } from './sections/weaving';

const PromptMessage = z.strictObject({
  role: z.enum(['system', 'user', 'assistant']).describe('Who says it'),
  content: Template.describe('Liquid, over input, facts, user and context'),
});

/** A prompt file. Parsing compiles it: its input is what people write, its output what the runtime runs. */
export const Prompt = z.strictObject({
  id: Name.describe('Callers pass it as "model". Any script.'),
  name: z.string().max(200).optional().describe('What people call it'),
  description: z.string().max(2000).optional().describe('What it is for'),
  version: z.string().max(100).optional().describe('A label for people, never an identity'),
  tags: z.array(Name).max(50).default([]).describe('For search, and for routing by tags'),
  messages: z.array(PromptMessage).min(1).max(200).describe('What the model is told before the conversation'),
  ...actionsFields,
  ...corporaFields,
  input_schema: JsonSchema.optional().describe('What callers pass as reins.input: a JSON Schema, or a list of fields'),
  ...memoryFields,
  ...modelFields,
  ...outputFields,
  ...pluginsFields,
  ...ratiosFields,
  ...routingFields,
  ...safetyFields,
  ...weavingFields,
});
export type Prompt = z.output<typeof Prompt>;

const OUTLINE = z.util.cached(() => outlineOf(Prompt));
/** What people may write, as JSON Schema. */
export const promptOutline = (): SchemaNode => OUTLINE.value;
