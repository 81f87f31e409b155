import type { Row } from '../corpus/row';
import { parseJson } from '../json';
import type { Schema } from './sample-input';

/** The headings that make a column a check. */
const CHECK_HEADINGS = {
  exact: ['exact', 'equals', '完全一致'],
  contains: ['contains', '包含', '必须包含'],
  not_contains: ['notcontains', '不包含', '不能包含'],
  regex: ['regex', 'pattern', '正则'],
  schema: ['schema', 'jsonschema', '结构'],
  cel: ['cel', 'condition', '条件'],
  similarity: ['similarity', '相似度'],
  forbid: ['forbid', '禁止'],
  language: ['replylanguage', '回复语言'],
  action: ['action', 'expectedaction', '动作', '期望动作'],
  rubric: ['rubric', 'judge', '评分标准'],
};
export type CheckName = keyof typeof CHECK_HEADINGS;
export type Checks = Partial<Record<CheckName, string>>;

const HEADINGS = { ...CHECK_HEADINGS, topic: ['topic', 'category', '主题', '分类'], channel: ['channel', '渠道'] };
const MEANINGS = new Map(Object.entries(HEADINGS).flatMap(([name, all]) => all.map((heading) => [heading, name])));

const meaningOf = (heading: string) => MEANINGS.get(heading.toLowerCase().replace(/[\s_-]/g, ''));

/** Whether a heading has a part of its own in a sheet of cases, and so cannot be the expected reply. */
export const isCaseColumn = (heading: string) => !!meaningOf(heading) || /^(history$|input\.|facts\.)/.test(heading);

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
      const meaning = meaningOf(heading);
      return meaning ? [[meaning, cell.trim()]] : [];
    }),
  );
  return { checks, topic, channel, input: valuesUnder('input.', schema.properties), facts: valuesUnder('facts.') };
}
