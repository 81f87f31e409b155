import { JsonSchema } from '../languages';

export const inputFields = {
  input_schema: JsonSchema.optional().describe('What callers pass as reins.input: a JSON Schema, or a list of fields'),
};
