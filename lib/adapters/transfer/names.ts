/** In the order in which they are asked whether a file is theirs. */
export const FORMAT_NAMES = [
  'reins',
  'promptfoo',
  'dotprompt',
  'prompty',
  'langchain',
  'langfuse',
  'openai',
  'spreadsheet',
] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];
