/** A caller's id, for people to read and search by. Identity rests on hashes, so losing a NUL is harmless. */
export const storableId = <Text extends string | undefined>(text: Text) => text?.replaceAll('\0', '\uFFFD') as Text;
