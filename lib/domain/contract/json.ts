export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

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
