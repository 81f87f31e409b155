import path from 'node:path/posix';
import { unzipSync } from 'fflate';
import { Parser } from 'saxen';
import { CORPUS_LIMITS, tooManyCells, tooManyRows } from '@/lib/domain/corpus/limits';
import { type Sheet, unreadableFile } from '@/lib/domain/corpus/sheet';
import { Problem } from '@/lib/domain/problem';
import { formatCellNumber } from './number-format';

type Attributes = Record<string, string | undefined>;
type Visitor = {
  open?(tag: string, attributes: () => Attributes): void;
  text?(text: string): void;
  close?(tag: string): void;
};
type Workbook = { strings: string[]; formats: (string | number)[]; is1904: boolean };

const tooLarge = () =>
  new Problem(413, 'too_large', {
    cause: {
      en: `The workbook unpacks to more than ${CORPUS_LIMITS.unpackedMegabytes} MB.`,
      zh: `工作簿解压后超过 ${CORPUS_LIMITS.unpackedMegabytes} MB。`,
    },
    fix: {
      en: 'Remove the sheets that you do not need, or save it as CSV.',
      zh: '请删除不需要的工作表，或另存为 CSV。',
    },
  });

function unpack(bytes: Uint8Array) {
  let room = CORPUS_LIMITS.unpackedMegabytes << 20;
  // Each part is inflated into a buffer of its declared size, so one that lies cannot grow past it.
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!/\.(xml|rels)$/.test(name)) return false;
      room -= originalSize;
      if (room < 0) throw tooLarge();
      return true;
    },
  });
}

function walk(xml: Uint8Array | undefined, { open, text, close }: Visitor) {
  if (!xml) return;
  const local = (tag: string) => tag.slice(tag.indexOf(':') + 1);
  const parser = new Parser();
  parser.on('openTag', (tag, attributes, decode) =>
    open?.(local(tag), () => {
      const found = attributes();
      for (const name in found) if (found[name]?.includes('&')) found[name] = decode(found[name]);
      return found;
    }),
  );
  parser.on('closeTag', (tag) => close?.(local(tag)));
  parser.on('text', (value, decode) => text?.(decode(value)));
  parser.on('cdata', (value) => text?.(value));
  parser.parse(new TextDecoder().decode(xml));
}

function elements(xml: Uint8Array | undefined, wanted: string): Attributes[] {
  const found: Attributes[] = [];
  walk(xml, { open: (tag, attributes) => tag === wanted && found.push(attributes()) });
  return found;
}

/** Visits each `holder` element with its text: its runs joined, and without phonetic guides. */
function walkValues(
  xml: Uint8Array | undefined,
  holder: string,
  found: (text: string) => void,
  open?: Visitor['open'],
) {
  let [value, isText, isGuide] = ['', false, false];
  walk(xml, {
    open(tag, attributes) {
      if (tag === holder) value = '';
      if (tag === 'rPh') isGuide = true;
      isText = !isGuide && (tag === 't' || tag === 'v');
      open?.(tag, attributes);
    },
    text(text) {
      if (isText) value += text;
    },
    close(tag) {
      isText = false;
      if (tag === 'rPh') isGuide = false;
      if (tag === holder)
        found(value.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16))));
    },
  });
}

/** Each style's number format: a pattern, or the number of a built-in one. */
function readFormats(xml: Uint8Array | undefined) {
  const patterns = new Map<string | undefined, string | undefined>();
  const formats: Workbook['formats'] = [];
  let inCellStyles = false;
  walk(xml, {
    open(tag, attributes) {
      const { numFmtId, formatCode } = attributes();
      if (tag === 'numFmt') patterns.set(numFmtId, formatCode);
      if (tag === 'cellXfs' || tag === 'cellStyleXfs') inCellStyles = tag === 'cellXfs';
      if (tag === 'xf' && inCellStyles) formats.push(patterns.get(numFmtId) ?? Number(numFmtId ?? 0));
    },
  });
  return formats;
}

function placeOf(address: string) {
  const [, letters = '', digits] = /^([A-Z]{1,3})(\d+)$/.exec(address) ?? [];
  if (!digits) throw new Error(`"${address}" is not a cell.`);
  let column = 0;
  for (const letter of letters) column = column * 26 + letter.charCodeAt(0) - 64;
  return { row: Number(digits) - 1, column: column - 1 };
}

function shown(value: string, { t: type = 'n', s: style }: Attributes, { strings, formats, is1904 }: Workbook) {
  if (type === 's') return strings[Number(value)] ?? '';
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  return type === 'n' ? formatCellNumber(value, formats[Number(style ?? 0)] ?? 0, is1904) : value;
}

function readCells(xml: Uint8Array | undefined, workbook: Workbook, spend: (cells: number) => void): string[][] {
  const rows: string[][] = [];
  let [row, column] = [-1, -1];
  let cell: Attributes = {};

  function put(at: number, index: number, text: string) {
    if (at > 1 << 20) throw tooManyRows();
    while (rows.length <= at) spend(rows.push([]) && 1);
    const cells = rows[at] ?? [];
    spend(Math.max(1, index - cells.length));
    while (cells.length < index) cells.push('');
    cells[index] = text;
  }

  /** One answer merged down several questions belongs to each of them. A title merged across stays one cell. */
  function fillDown([first = '', last = first]: string[]) {
    const { row: top, column: index } = placeOf(first);
    const bottom = Math.min(placeOf(last).row, rows.length - 1);
    const text = rows[top]?.[index] ?? '';
    spend(Math.max(0, bottom - top));
    for (let at = top + 1; at <= bottom; at++) if (rows[at]?.length) put(at, index, text);
  }

  const found = (value: string) => value && put(row, column, shown(value, cell, workbook));
  walkValues(xml, 'c', found, (tag, attributes) => {
    if (tag === 'row') [row, column] = [Number(attributes().r ?? row + 2) - 1, -1];
    if (tag === 'mergeCell') fillDown(attributes().ref?.split(':') ?? []);
    if (tag !== 'c') return;
    cell = attributes();
    column = cell.r ? placeOf(cell.r).column : column + 1;
  });
  return rows;
}

function readVisibleSheets(bytes: Uint8Array): Sheet[] {
  const parts = unpack(bytes);
  const linksOf = (part: string) =>
    elements(parts[path.join(path.dirname(part), '_rels', `${path.basename(part)}.rels`)], 'Relationship').map(
      ({ Id, Type = '', Target = '' }) => ({
        id: Id,
        type: path.basename(Type),
        part: path.resolve('/', path.dirname(part), Target).slice(1),
      }),
    );
  const main = linksOf('').find(({ type }) => type === 'officeDocument')?.part ?? '';
  const links = linksOf(main);
  const linked = (wanted: string) => parts[links.find(({ id, type }) => type === wanted || id === wanted)?.part ?? ''];
  const sheets = elements(parts[main], 'sheet');
  if (!sheets.length) throw new Error('It has no sheets.');

  const workbook: Workbook = {
    strings: [],
    formats: readFormats(linked('styles')),
    is1904: ['1', 'true'].includes(elements(parts[main], 'workbookPr')[0]?.date1904 ?? ''),
  };
  walkValues(linked('sharedStrings'), 'si', (text) => workbook.strings.push(text));
  let room = CORPUS_LIMITS.cellsInFile;
  function spend(cells: number) {
    room -= cells;
    if (room < 0) throw tooManyCells();
  }
  return sheets
    .filter(({ state = 'visible' }) => state === 'visible')
    .map((sheet) => {
      const link = Object.entries(sheet).find(([name]) => name.endsWith(':id'))?.[1] ?? '';
      return { name: sheet.name ?? '', rows: readCells(linked(link), workbook, spend) };
    });
}

/** An XLSX workbook's cells as Excel shows them, which general readers do not give: 00420, not 420. */
export function readWorkbook(bytes: Uint8Array): Sheet[] {
  try {
    return readVisibleSheets(bytes);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw unreadableFile(
      { en: 'The file is damaged, or is not an XLSX workbook.', zh: '文件已损坏，或不是 XLSX 工作簿。' },
      { en: 'Open it in Excel or WPS and save it as .xlsx.', zh: '请用 Excel 或 WPS 打开，另存为 .xlsx。' },
    );
  }
}
