import { nestsDeeperThan, parseJson } from '../json';

/** Characters that are read of one reply, and of all together. Past either, the longest replies lose their middle. */
export const READ_LIMITS = { reply: 8000, all: 5_000_000 } as const;

/** Stands where a reply's middle was, and around the values of JSON. No phrase runs across it. */
export const BARRIER = '\f';

/** The keys and values of a JSON reply, as a person would read them. */
function plainJson(reply: string): string | undefined {
  const json = /^\s*[[{]/.test(reply) ? parseJson(reply) : undefined;
  if (json === undefined || nestsDeeperThan(json, 64)) return;
  const lines = (value: unknown, key: string): string[] => {
    if (typeof value !== 'object' || value === null) return [`${key}:${BARRIER}${value}${BARRIER}\n`];
    return Object.entries(value).flatMap(([name, inner]) => lines(inner, Array.isArray(value) ? key : name));
  };
  return lines(json, '').join('');
}

function keepEnds(text: string, most: number): string {
  if (text.length <= most) return text;
  // Half a number would pass for a changed figure.
  const head = text.slice(0, most / 2).replace(/[!-~]{1,100}$/, '');
  const tail = text.slice(-most / 2).replace(/^[!-~]{1,100}/, '');
  return `${head}${BARRIER}\n${tail}`.toWellFormed();
}

/** What is compared of a reply: `written` for its formats, and `plain` for its words. */
export type Reading = { written: string; plain: string };

export function readReplies(replies: string[]): Reading[] {
  let most: number = READ_LIMITS.reply;
  const readInAll = () => replies.reduce((sum, { length }) => sum + Math.min(length, most), 0);
  while (most > 20 && readInAll() > READ_LIMITS.all) most = Math.floor(most * 0.9);
  return replies.map((reply) => {
    const written = keepEnds(reply, most);
    const plain = reply.length <= 4 * most ? plainJson(reply) : undefined;
    return { written, plain: plain === undefined ? written : keepEnds(plain, most) };
  });
}
