import type { Locale } from '../wording';
import { STAMP } from './stamp';

/** JSON Lines have no headings, so there each line holds the stamp under this key. */
export const STAMP_KEY = '_revision';

const CHINESE_ID = '行编号（勿改）';
const CHINESE_STAMP = '导出标记（勿删）';
const IN_CHINESE = new Map([
  ['input', '问题'],
  ['output', '回答'],
  ['history', '前文对话'],
  ['_id', CHINESE_ID],
]);
const FROM_CHINESE = new Map([...IN_CHINESE].map(([name, heading]) => [heading.normalize('NFKC'), name]));
const nameOf = (heading: string) => FROM_CHINESE.get(heading.normalize('NFKC'));

export type ExportStyle = { locale?: Locale; stamp?: string };

/** The stamp heads an empty column, since headings are all that a spreadsheet keeps through any edit and format. */
export function exportHeadings(columns: string[], { locale, stamp }: ExportStyle): string[] {
  // A column that is itself called 问题 could not be told from the input.
  const isChinese = locale === 'zh' && !columns.some(nameOf);
  const headings = [...columns, '_id'].map((name) => (isChinese && IN_CHINESE.get(name)) || name);
  return stamp ? [...headings, `${isChinese ? CHINESE_STAMP : `${STAMP_KEY} `}${stamp}`] : headings;
}

const marksChinese = (heading: string) => nameOf(heading) === '_id' || heading.startsWith(CHINESE_STAMP);

export const isExportHeading = (heading: string) => heading === '_id' || marksChinese(heading) || STAMP.test(heading);

/** The columns that an export's headings stand for. Any other file's are left as they are. */
export const columnsHeaded = (headings: string[]) =>
  headings.some(marksChinese) ? headings.map((heading) => nameOf(heading) ?? heading) : headings;

/** Each column's stamp, if it holds one. */
export const stampsIn = (headings: string[], rows: string[][]) =>
  headings.map((heading, index) => {
    const text = heading === STAMP_KEY ? rows.find((cells) => STAMP.test(cells[index] ?? ''))?.[index] : heading;
    return STAMP.exec(text ?? '')?.[0]
      .toLowerCase()
      .replaceAll(' ', '-');
  });
