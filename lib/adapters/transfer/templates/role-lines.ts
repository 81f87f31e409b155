import type { IsHistory } from './jinja';
import { findJinjaNodes } from './jinja-tree';
import type { LiquidPiece, Writer } from './writer';

const MARKER =
  /^[^\S\n]*(?:#[^\S\n]*)?(system|user|assistant|developer|function|tool)(\[[^\]\n]*\])?[^\S\n]*:[^\S\n]*$/gim;

/** Stands for a value, so that a line which a value shares is no marker. */
const VALUE = '\uFFFC';

const ATTRIBUTES = { en: "A role's attributes are left out.", zh: '角色标记上的属性未导入。' };

/** A loop over earlier turns: it names its roles by a variable, or has role lines and a telling name. */
export const writesHistory: IsHistory = ({ arr, body }) => {
  const texts = findJinjaNodes(body, 'TemplateData').map(({ value }) => String(value));
  const names = [arr, ...findJinjaNodes(arr, 'Symbol'), ...findJinjaNodes(arr, 'Literal')]
    .map(({ value }) => value)
    .join(' ');
  const namesRole = findJinjaNodes(body, 'Literal').some(({ value }) => value === 'role');
  const hasMarker = texts.some((text) => `${VALUE}${text}${VALUE}`.search(MARKER) >= 0);
  if (namesRole && texts.some((text) => /^:[^\S\n]*\n/.test(text))) return true;
  return hasMarker && /history|messages|conversation|chat|thread|turns/i.test(names);
};

function trimEdge(message: LiquidPiece[], edge: 'trimStart' | 'trimEnd') {
  for (const piece of edge === 'trimStart' ? message : message.toReversed()) {
    if (piece.kind === 'history') continue;
    if (piece.kind !== 'text') return;
    piece.text = piece.text[edge]();
    if (piece.text) return;
  }
}

/** Prompty starts a message at a line that holds only a role, and trims each message. */
export function splitAtRoleLines(writer: Writer) {
  const messages: LiquidPiece[][] = [[]];
  const { pieces } = writer;
  for (const [at, piece] of pieces.entries()) {
    if (piece.kind !== 'text') {
      messages.at(-1)?.push(piece);
      continue;
    }
    const [before, after] = [pieces[at - 1], pieces[at + 1]].map((next) => (next?.kind === 'output' ? VALUE : '\n'));
    let [start, line] = [0, 1];
    for (const { 0: marker, 1: role = '', 2: attributes, index } of `${before}${piece.text}${after}`.matchAll(MARKER)) {
      const text = piece.text.slice(start, index - 1);
      line += text.split('\n').length - 1;
      const place = piece.place(line);
      messages.at(-1)?.push({ ...piece, text });
      messages.push([{ kind: 'role', role, place, depth: piece.depth }], []);
      if (attributes) writer.reading.note('left_out', ATTRIBUTES, place);
      start = index - 1 + marker.length;
    }
    messages.at(-1)?.push({ ...piece, text: piece.text.slice(start) });
  }
  for (const message of messages) {
    trimEdge(message, 'trimStart');
    trimEdge(message, 'trimEnd');
  }
  writer.pieces = messages.flat();
}
