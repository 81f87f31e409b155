import { inProject } from '../access/project-link';
import type { Locale } from '../wording';
import type { MinutesBlock, MinutesSpan } from './minutes';

/** People's text, on one line, such that it makes no markup, link, image, table cell or mention. */
export const escapeMarkdown = (text: string) =>
  text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|~&$]|(?<!\S)#(?!\d)|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    // Addresses and mentions are found after escapes are read, so an invisible joiner breaks them instead.
    .replaceAll('@', '@\u2060');

const inUrl = (id: string) =>
  encodeURIComponent(id).replace(/[()]/g, (bracket) => `%${bracket.charCodeAt(0).toString(16)}`);

/** Such as "2027-01-02 20:30 UTC+08:00". */
function timeIn(timeZone: string, moment: string) {
  const format = new Intl.DateTimeFormat('en', {
    timeZone,
    timeZoneName: 'longOffset',
    hourCycle: 'h23',
    year: 'numeric',
    month: '2-digit',
    day: '2-digit',
    hour: '2-digit',
    minute: '2-digit',
  });
  const part = Object.fromEntries(format.formatToParts(new Date(moment)).map(({ type, value }) => [type, value]));
  const zone = part.timeZoneName?.replace(/GMT(\+00:00)?/, 'UTC');
  return `${part.year}-${part.month}-${part.day} ${part.hour}:${part.minute} ${zone}`;
}

/** `origin` is the panel's address. */
export type MinutesReader = { project: string; origin: string; locale: Locale; timeZone: string };

export function minutesToMarkdown(
  blocks: MinutesBlock[],
  { project, origin, locale, timeZone }: MinutesReader,
): string {
  const [colon, comma] = locale === 'zh' ? ['：', '、'] : [': ', ', '];
  function write(piece: MinutesSpan) {
    if (typeof piece === 'string') return escapeMarkdown(piece);
    if ('at' in piece) return timeIn(timeZone, piece.at);
    return `[${escapeMarkdown(piece.text)}](${origin}${inProject(`${piece.list}/${inUrl(piece.id)}`, project)})`;
  }
  function lines(block: MinutesBlock): string[] {
    switch (block.type) {
      case 'title':
        return [`# ${escapeMarkdown(block.text)}`];
      case 'notice':
        return [`> ${block.text}`];
      case 'paragraph':
        return [escapeMarkdown(block.text)];
      case 'heading':
        return [`## ${block.number ? `${block.number}. ` : ''}${write(block.text)}`];
      case 'facts':
        return block.facts.map(({ label, values }) => `- **${label}**${colon}${values.map(write).join(comma)}`);
      case 'table':
        return [
          block.header,
          block.header.map(() => '---'),
          ...block.rows.map((cells) => cells.map(escapeMarkdown)),
        ].map((cells) => `| ${cells.join(' | ')} |`);
    }
  }
  return `${blocks.map((block) => lines(block).join('\n')).join('\n\n')}\n`;
}
