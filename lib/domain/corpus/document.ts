import type { Sheet } from './sheet';

/** Long enough to hold an idea, short enough that a few fit in a prompt. */
const PASSAGE_CHARACTERS = 800;

/** Splits at the widest break that makes the pieces fit, then packs neighbours together again. */
function passagesOf(
  text: string,
  breaks = [/(?<=\n\n)/, /(?<=\n)/, /(?<=[。！？；]|[.!?] )/, /(?<= )/, /(?:)/u],
): string[] {
  const [widest, ...narrower] = breaks;
  if (text.length <= PASSAGE_CHARACTERS || !widest) return [text];
  const passages = [''];
  for (const piece of text.split(widest).flatMap((part) => passagesOf(part, narrower))) {
    if (`${passages.at(-1)}${piece}`.length > PASSAGE_CHARACTERS) passages.push(piece);
    else passages[passages.length - 1] += piece;
  }
  return passages;
}

/** Each section's text, under its path of headings. */
function markdownSections(text: string) {
  const sections = [{ title: '', body: '' }];
  const path: string[] = [];
  let fence = '';
  const lines = text
    .replace(/^---\n(?=[\w-]+:)[\s\S]*?\n---\n/, '')
    .split('\n')
    .map((line) => line.trimEnd());
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const mark = /^ {0,3}(`{3,}|~{3,})/.exec(line)?.[1];
    if (mark) fence = !fence ? mark : mark.startsWith(fence) ? '' : fence;
    const hashes = /^ {0,3}(#{1,6})(?:\s|(?=\p{sc=Han}))(.{1,300})$/u.exec(line);
    const underline = line.trim() && !lines[at - 1]?.trim() && /^(={3,}|-{3,})\s*$/.exec(lines[at + 1] ?? '')?.[1];
    const section = sections.at(-1);
    if (!fence && !mark && (hashes || underline)) {
      path.length = (hashes?.[1]?.length ?? (lines[++at]?.startsWith('=') ? 1 : 2)) - 1;
      path.push((hashes?.[2] ?? line).replace(/\s#+\s*$/, '').trim());
      sections.push({ title: path.filter(Boolean).join(' › '), body: '' });
    } else if (section) section.body += `${line}\n`;
  }
  return sections;
}

const QUESTION = /^(?=(?:Q|[问問][题題]?) ?\d{0,4} ?[:：])/m;
const EXCHANGE = /^(?:Q|[问問][题題]?) ?\d{0,4} ?[:：]([^\n]+)\n+(?:A|答案?|回答) ?\d{0,4} ?[:：]/;

/** "问：…" with "答：…" on the next line is a section of its own, under that question. */
const splitExchanges = ({ title, body }: { title: string; body: string }) =>
  body.split(QUESTION).map((part) => {
    const [marks = '', question = title] = EXCHANGE.exec(part) ?? [];
    return { title: question.trim(), body: part.slice(marks.length) };
  });

/** A document as knowledge: its headings are the input, and each passage an output. Plain text is cut by paragraph. */
export function documentSheet(text: string): Sheet {
  const sections = markdownSections(text).flatMap(splitExchanges);
  const rows = sections.flatMap(({ title, body }) =>
    (title ? [body] : body.split(/\n[^\S\n]*\n/))
      .flatMap((part) => passagesOf(part.trim()))
      .map((passage) => passage.trim())
      .filter(Boolean)
      .map((passage) => [title || openingOf(passage), passage]),
  );
  return { name: '', isDocument: true, headings: rows.length ? ['input', 'output'] : [], rows };
}

const openingOf = (passage: string) => /^[^\n。！？!?]{0,80}[。！？!?]?/u.exec(passage)?.[0] ?? '';
