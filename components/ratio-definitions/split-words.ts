import { canBeListed } from '@/lib/domain/detectors/words/fold';

export const SEPARATOR = /[\n\r\t,，、;；|｜]/;
/** A space or a slash parts Chinese words, but not "Best Buy" or "24/7". */
const BETWEEN_CHINESE = /(?<=\p{sc=Han})[\s/／]+(?=\p{sc=Han})/u;
const QUOTES = /^["“”「」]+|["“”「」]+$/g;

/** A list with the words in some typed or pasted text added, each once. */
export function withWords(words: string[], text: string): string[] {
  const added = text
    .split(SEPARATOR)
    .flatMap((part) => part.replace(/\s+/g, ' ').split(BETWEEN_CHINESE))
    .map((word) => word.trim().replace(QUOTES, '').trim())
    .filter(canBeListed);
  return [...new Set([...words, ...added])];
}
