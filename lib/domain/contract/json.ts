import { parseJson } from '../json';

function unfenced(text: string): string {
  const trimmed = text.trim();
  return trimmed.startsWith('```') && trimmed.endsWith('```')
    ? trimmed.slice(3, -3).replace(/^json/i, '').trim()
    : text;
}

/** Models introduce their JSON and fence it, whatever they are told. A reply with two of them is left as it is. */
export function extractJson(reply: string): string {
  const whole = unfenced(reply);
  if (parseJson(whole) !== undefined) return whole;
  const isStructure = (text: string) => /^[[{]/.test(text) && parseJson(text) !== undefined;
  const fenced = reply
    .split('```')
    .filter((_, at) => at % 2)
    .map((block) => block.replace(/^json/i, '').trim())
    .filter(isStructure);
  if (fenced.length) return fenced.length === 1 ? (fenced[0] as string) : reply;
  // From the first bracket of either kind, or one item of a list that was cut short would pass for the whole.
  const inProse = reply.slice(
    reply.search(/\{\s*"|\[\s*[[{"]/),
    Math.max(reply.lastIndexOf('}'), reply.lastIndexOf(']')) + 1,
  );
  return inProse.includes('":') && isStructure(inProse) ? inProse : reply;
}

/** A server that enforces a schema does not always show it to the model. */
export const jsonInstruction = (schema?: unknown): string =>
  `Write your reply as JSON only, with no code fence and no other text.${schema ? ` It must meet this JSON Schema: ${JSON.stringify(schema)}` : ''}`;

/** The JSON object in a model's answer, whatever it wrote around it. */
export function objectIn(answer: string): unknown {
  const said = answer.slice(answer.lastIndexOf('</think>') + 1);
  return parseJson(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1));
}

const SCALARS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const read = (scalar: string): string => (scalar[0] === '"' ? JSON.parse(scalar) : scalar);

export const isJsonText = (text: string) =>
  /^\s*(?:[[{]|```)/.test(text) && typeof parseJson(unfenced(text)) === 'object';

/** What a reader gets out of a text: from JSON each string and number, with its escapes read, and else all of it. */
export const textValuesOf = (text: string): string[] =>
  isJsonText(text) ? (text.match(SCALARS) ?? []).map(read) : [text];

/** Changes each of those pieces by itself, so that JSON keeps its shape. */
export function mapTextValues(text: string, change: (piece: string) => string): string {
  if (!isJsonText(text)) return change(text);
  return text.replace(SCALARS, (scalar) => {
    const piece = read(scalar);
    const changed = change(piece);
    return changed === piece ? scalar : JSON.stringify(changed);
  });
}
