import colours from 'picocolors';
import { localeOf, type Wording } from '@/lib/domain/wording';

const { REINS_LANG, LC_ALL, LC_MESSAGES, LANG } = process.env;
// Windows sets none of the variables, and asking Intl is slow.
export const locale = localeOf(
  REINS_LANG ||
    LC_ALL ||
    LC_MESSAGES ||
    LANG ||
    (process.platform === 'win32' ? Intl.DateTimeFormat().resolvedOptions().locale : ''),
);

export type TerminalText = Wording | string;
export type TerminalStyle = 'red' | 'green' | 'yellow' | 'cyan' | 'dim' | 'bold';

export const localize = (text: TerminalText): string => (typeof text === 'string' ? text : text[locale]);

/** What a terminal would obey: control characters, and the marks that reorder a line. */
const OBEYED = /(?![\t\n])[\p{Cc}\u2028-\u202E\u2066-\u2069]/gu;
export const unicodeEscape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const escapeControls = (text: string): string => text.replace(OBEYED, unicodeEscape);
export const oneLine = (text: string): string => escapeControls(text).replaceAll('\n', '\\n');

/** Whether stdout carries nothing but JSON. */
export const isJsonOnly = process.argv.includes('--json');

function writeLine(stream: NodeJS.WriteStream, text: TerminalText, tone?: TerminalStyle) {
  const line = oneLine(localize(text));
  const paint = colours.createColors(Boolean(stream.isTTY) && colours.isColorSupported);
  stream.write(`${tone ? paint[tone](line) : line}\n`);
}

/** One line of the result. */
export function print(text: TerminalText = '', tone?: TerminalStyle) {
  if (!isJsonOnly) writeLine(process.stdout, text, tone);
}

/** One line about the work, or about why it failed. */
export const warn = (text: TerminalText, tone?: TerminalStyle) => writeLine(process.stderr, text, tone);

export const printSuccess = (text: TerminalText) => print(text, 'green');
export const printWarning = (text: TerminalText) => warn(text, 'yellow');

export function printJson(value: unknown, indent = 2) {
  process.stdout.write(`${escapeControls(JSON.stringify(value, null, indent))}\n`);
}

/** A file's content: exact in a pipe, and harmless on a screen. */
export function printContent(content: Buffer | string) {
  process.stdout.write(process.stdout.isTTY ? escapeControls(content.toString().replaceAll('\r\n', '\n')) : content);
}

const WIDE = /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFE30-\uFE6F\uFF00-\uFF60]/g;
export const widthOf = (text: string) => text.length + (text.match(WIDE)?.length ?? 0);

export function printTable(headings: TerminalText[], rows: TerminalText[][]) {
  const table = [headings, ...rows].map((cells) => cells.map((cell) => oneLine(localize(cell))));
  const widths = headings.map((_, at) => table.reduce((most, cells) => Math.max(most, widthOf(cells[at] ?? '')), 0));
  table.forEach((cells, row) => {
    const padded = cells.map((cell, at) => cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell)));
    print(padded.join('  ').trimEnd(), row ? undefined : 'dim');
  });
}

/** Runs `work` under a progress bar, which only a terminal gets. */
export async function withProgress<Result>(
  label: TerminalText,
  work: (report: (done: number, total: number) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  const { default: bars } = await import('cli-progress');
  const format = `${oneLine(localize(label))} {bar} {value}/{total}`;
  const bar = new bars.SingleBar(
    { format, barsize: 24, clearOnComplete: true, linewrap: true },
    bars.Presets.shades_classic,
  );
  try {
    return await work((done, total) => {
      if (!bar.isActive) bar.start(total, done);
      bar.setTotal(total);
      bar.update(done);
    });
  } finally {
    bar.stop();
  }
}
