// Ids as file names that mean the same on Linux, macOS and Windows. What would not is written as in a URL: %2E.

const bytesOf = (text: string) => new TextEncoder().encode(text);
const spell = (text: string) =>
  Array.from(bytesOf(text), (byte) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`).join('');
const fold = (text: string) => text.normalize('NFD').toLowerCase().toUpperCase().toLowerCase();

const FORBIDDEN = /[%<>:"/\\|?*\p{C}\p{Zl}\p{Zp}]/u;
const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i;
/** A name holds 255 bytes, and an id 360. A longer one goes on inside a folder whose name ends with this. */
const CONTINUED = '%+/';
const PIECE_CHARACTERS = 18;

function spellName(name: string, { isFolder, isCaseless }: { isFolder: boolean; isCaseless: boolean }): string {
  const characters = [...name];
  const isUnsafe = (character: string, at: number) =>
    FORBIDDEN.test(character) ||
    (at === 0 && (/^[.~\s]/.test(name) || DEVICE.test(name))) ||
    (at === characters.length - 1 && /[.\s]/.test(character)) ||
    // Or the folder of "a.yaml/b" would be the file of "a".
    (isFolder && character === '.' && /\.[a-z]+$/i.test(name)) ||
    (isCaseless && character.toLowerCase().toUpperCase().toLowerCase() !== character);
  const spelled = characters.map((character, at) => (isUnsafe(character, at) ? spell(character) : character)).join('');
  // File systems and zip tools change a name's Unicode form, so names are read as NFC.
  return spelled === spelled.normalize() ? spelled : spelled.replace(/\P{ASCII}/gu, spell);
}

function spellSegment(segment: string, how: Parameters<typeof spellName>[1]): string {
  const whole = spellName(segment, how);
  if (bytesOf(whole).length <= 240) return whole;
  const pieces = segment.match(new RegExp(`.{1,${PIECE_CHARACTERS}}`, 'gsu')) ?? [];
  return pieces.map((piece) => spellName(piece, { ...how, isCaseless: true })).join(CONTINUED);
}

/** A slash makes a folder, unless that would leave a name empty. */
const segmentsOf = (id: string) => id.split(/(?<=[^/])\/(?=[^/])/);
const prefixesOf = (id: string) => segmentsOf(id).map((_, at, all) => all.slice(0, at + 1).join('/'));

/** The names, without an extension, of ids that share a folder. */
export function fileNamesOf(ids: string[]): string[] {
  const spellings = new Map<string, Set<string>>();
  for (const prefix of ids.flatMap(prefixesOf))
    spellings.set(fold(prefix), (spellings.get(fold(prefix)) ?? new Set<string>()).add(prefix));
  return ids.map((id) => {
    const clashes = prefixesOf(id).map((prefix) => spellings.get(fold(prefix))?.size !== 1);
    return segmentsOf(id)
      .map((segment, at) => spellSegment(segment, { isFolder: at < clashes.length - 1, isCaseless: !!clashes[at] }))
      .join('/');
  });
}

/** In a name made by hand, such as "100%", a percent sign that spells nothing stands for itself. */
export const idOfFileName = (name: string): string =>
  name
    .normalize()
    .replaceAll(CONTINUED, '')
    .replace(/(?:%[\dA-F]{2})+/g, (spelled) => {
      try {
        return decodeURIComponent(spelled);
      } catch {
        return spelled;
      }
    });
