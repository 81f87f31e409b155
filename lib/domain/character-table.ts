/** A constant table of something about each character, by its code. An entry is worked out on first use. */
export function characterTable<Entry>(entryOf: (character: string) => Entry): (code: number) => Entry {
  const entries = new Array<Entry | undefined>(0x10000).fill(undefined);
  return (code) => {
    if (code >= entries.length) return entryOf(String.fromCodePoint(code));
    entries[code] ??= entryOf(String.fromCharCode(code));
    return entries[code];
  };
}
