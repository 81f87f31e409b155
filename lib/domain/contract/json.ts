import { parseJson } from '../json';

/** Models often wrap JSON in a Markdown fence, whatever they are told. */
export function unfenced(text: string): string {
  const trimmed = text.trim();
  return trimmed.startsWith('```') && trimmed.endsWith('```')
    ? trimmed.slice(3, -3).replace(/^json/i, '').trim()
    : text;
}

/** The JSON object in a model's answer, whatever it wrote around it. */
export function objectIn(answer: string): unknown {
  const said = answer.slice(answer.lastIndexOf('</think>') + 1);
  return parseJson(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1));
}

const SCALARS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const read = (scalar: string): string => (scalar[0] === '"' ? JSON.parse(scalar) : scalar);

export const isJson = (text: string) => /^\s*(?:[[{]|```)/.test(text) && typeof parseJson(unfenced(text)) === 'object';

/** What a reader gets out of a text: from JSON each string and number, with its escapes read, and else all of it. */
export const piecesOf = (text: string): string[] => (isJson(text) ? (text.match(SCALARS) ?? []).map(read) : [text]);

/** Changes each of those pieces by itself, so that JSON keeps its shape. */
export function mapPieces(text: string, change: (piece: string) => string): string {
  if (!isJson(text)) return change(text);
  return text.replace(SCALARS, (scalar) => {
    const piece = read(scalar);
    const changed = change(piece);
    return changed === piece ? scalar : JSON.stringify(changed);
  });
}
