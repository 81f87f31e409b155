import { type CaseCheckName, intendedHeading, isReadHeading, meaningOfHeading } from '../corpus/case-headings';
import { historyOf, type Row } from '../corpus/row';
import { parseJson } from '../json';
import type { Wording } from '../wording';
import type { Schema } from './sample-input';

export type Checks = Partial<Record<CaseCheckName, string>>;

/** For each of a sheet's headings, the one that it seems to be a slip for. */
export const misspeltHeadingsIn = (rows: Row[]) =>
  new Map([...new Set(rows.flatMap(Object.keys))].map((heading) => [heading, intendedHeading(heading)]));

/** Why a case cannot be asked or checked as its author meant it, if so. */
export function caseDefectOf(
  row: Row,
  checks: Checks,
  slips: ReturnType<typeof misspeltHeadingsIn>,
): Wording | undefined {
  if (row.history?.trim() && row.history.trim() !== '[]' && !historyOf(row).length)
    return {
      en: 'Its history cannot be read. Write it in the chat editor, with only user and assistant messages.',
      zh: '无法读取 history 列。请在对话编辑器中填写，且只包含客户和机器人的消息。',
    };
  const notes = Object.keys(row).filter(
    (heading) => !['_id', 'input', 'output'].includes(heading) && row[heading]?.trim() && !isReadHeading(heading),
  );
  for (const heading of notes) {
    const meant = slips.get(heading);
    if (meant)
      return {
        en: `The column "${heading}" is not read. Rename it to "${meant}", or to "note" if it is one.`,
        zh: `“${heading}”列没有被使用。请改名为“${meant}”；如果只是备注，请改名为“备注”。`,
      };
  }
  if (notes.length && !row.output.trim() && !Object.keys(checks).length)
    return {
      en: `Nothing was checked, since no check is called "${notes.join('", "')}". Fill in the expected reply, or a column such as "contains".`,
      zh: `没有做任何检查：“${notes.join('”“')}”不是检查项。请填写期望回复，或“包含”等检查列。`,
    };
}

const YES = /^(true|yes|是)$/i;
const NO = /^(false|no|否)$/i;

function valueOfCell(cell: string, type?: Schema['type']): unknown {
  if (type === 'string') return cell;
  if (YES.test(cell) || NO.test(cell)) return YES.test(cell);
  const value = parseJson(cell) ?? cell;
  // Where no type is declared, "19.90" and a long order number stay as typed.
  return type || typeof value === 'object' || String(value) === cell ? value : cell;
}

/** What the other columns of a case say: its checks, its topic, and the values that a caller would send with it. */
export function readColumns(row: Row, schema: Schema) {
  const cells = Object.entries(row).filter(([, cell]) => cell.trim());
  const valuesUnder = (prefix: string, fields?: Schema['properties']) =>
    Object.fromEntries(
      cells
        .filter(([heading]) => heading.startsWith(prefix))
        .map(([heading, cell]) => [
          heading.slice(prefix.length),
          valueOfCell(cell, fields?.[heading.slice(prefix.length)]?.type),
        ]),
    );
  const { topic, channel, ...checks }: Checks & { topic?: string; channel?: string } = Object.fromEntries(
    cells.flatMap(([heading, cell]) => {
      const meaning = meaningOfHeading(heading);
      return meaning ? [[meaning, cell.trim()]] : [];
    }),
  );
  return { checks, topic, channel, input: valuesUnder('input.', schema.properties), facts: valuesUnder('facts.') };
}
