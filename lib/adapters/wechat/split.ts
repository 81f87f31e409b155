export const MOST_BYTES = 2048;
/** After each message from the customer. */
export const MOST_WECHAT_MESSAGES = 5;

/** From the best place for a break to the worst: a paragraph, a line, a sentence, a clause, a word. */
const BREAKS = [/\n\s*\n/g, /\n/g, /[。！？…]+[”’）」]*|[.!?]+["')]*\s/g, /[；，、]|[;,]\s/g, /\s/g];
const graphemes = new Intl.Segmenter();
const encoder = new TextEncoder();

/** Where the first message ends. A natural break must leave it at least `fullness` full. */
function endOfFirst(text: string, bytes: number, fullness: number): number {
  const { read: room } = encoder.encodeInto(text.slice(0, bytes + 1), new Uint8Array(bytes));
  if (room === text.length) return room;
  const characters = graphemes.segment(text.slice(0, room + 2));
  const startOfCharacter = (at: number) => characters.containing(at)?.index ?? at;
  for (const pattern of BREAKS) {
    const last = [...text.slice(0, room).matchAll(pattern)].at(-1);
    const end = last ? startOfCharacter(last.index + last[0].length) : 0;
    if (end >= room * fullness) return end;
  }
  // Only a character that is longer than a whole message is broken, and then between its code points.
  return startOfCharacter(room) || room;
}

function fill(text: string, most: number, fullness: number, ending = '') {
  const parts: string[] = [];
  let rest = text.toWellFormed().trim();
  while (rest && parts.length < most) {
    const suffix = parts.length === most - 1 && Buffer.byteLength(rest) > MOST_BYTES ? ending : '';
    const end = endOfFirst(rest, MOST_BYTES - Buffer.byteLength(suffix), fullness);
    parts.push(rest.slice(0, end).trimEnd() + suffix);
    rest = rest.slice(end).trimStart();
  }
  return { parts, rest };
}

/** At most `most` messages. If they cannot hold the text, the last ends with `ending`, and `rest` is what is left. */
export function splitReply(text: string, most: number, ending: string) {
  const natural = fill(text, most, 0.5);
  return natural.rest ? fill(text, most, 0.9, `\n\n${ending}`) : natural;
}
