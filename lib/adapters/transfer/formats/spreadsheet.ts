import { isSerialNumberHeading, spellingsOf } from '@/lib/domain/corpus/headings';
import { brokenRow, columnLetter, isBlankRow, type Sheet } from '@/lib/domain/corpus/sheet';
import { readSheets } from '../../files/read';
import type { Format } from '../reading/imported';
import { eachFile, ImportError, type Importer } from '../reading/importer';
import { IMPORT_LIMITS, importTooLarge, type SourceFile } from '../reading/upload';
import { type TemplateMessage, verbatim } from '../templates/messages';
import { addPrompt, claimId, type DraftPrompt, slugOf } from './draft';

const words = (list: string) => list.split(' ');

/** The usual headings, the surest first. */
const HEADINGS = {
  prompt: words(
    'systemprompt system systemmessage 系统提示词 系统提示 prompt prompttext promptcontent prompttemplate 提示词 提示詞 提示词内容 提示词正文 提示词模板 提示语 提示 咒语',
  ),
  user: words('userprompt usermessage 用户提示词 用户消息 prompt 提示词'),
  title: words(
    'act title name promptname prompttitle 名称 名稱 标题 標題 提示词名称 提示词标题 名字 role persona 角色 角色名称 场景 用途 功能 cmd',
  ),
  id: words('id promptid key slug 标识'),
  description: words('description desc remark note 描述 说明 简介 备注'),
  tags: words('tag category 标签 分类 类别'),
  model: words('model 模型'),
  temperature: words('temperature 温度'),
};
/** These mean a prompt only beside a title. */
const VAGUE = words('template instruction content text body 模板 指令 内容 正文');
const ANSWERS = words('completion response answer output reply 回答 答案 回复 输出');

type Part = keyof typeof HEADINGS;
type Table = { sheet: Sheet; start: number; headings: string[]; columns: Record<Part, number> };

function columnsOf(headings: string[]) {
  const spellings = headings.map((heading = '') => spellingsOf(heading));
  const taken = new Set<number>();
  function find(usual: string[]) {
    const free = (word: string) => spellings.findIndex((some, at) => !taken.has(at) && some.includes(word));
    const at = usual.map(free).find((found) => found >= 0) ?? -1;
    taken.add(at);
    return at;
  }
  const parts = Object.entries(HEADINGS).map(([part, usual]) => [part, find(usual)]);
  const columns = Object.fromEntries(parts) as Record<Part, number>;
  if (columns.title >= 0 && columns.prompt < 0) columns.prompt = find(VAGUE);
  const isExamples = columns.title < 0 && find(ANSWERS) >= 0;
  return columns.prompt >= 0 && !isExamples ? columns : undefined;
}

/** Of the top rows, the one that names the most parts: a title above the headings may be the word "Prompts". */
function tableOf(sheet: Sheet): Table | undefined {
  const candidates = sheet.headings ? [sheet.headings] : sheet.rows.slice(0, 30);
  const named = ({ columns }: Table) => Object.values(columns).filter((at) => at >= 0).length;
  return candidates
    .flatMap((headings, at) => {
      const columns = columnsOf(headings);
      return columns ? { sheet, start: sheet.headings ? 0 : at + 1, headings, columns } : [];
    })
    .sort((a, b) => named(b) - named(a))[0];
}

function readRow(reading: Importer, { sheet, columns }: Table, cells: string[], line: number) {
  const cell = (part: Part) => cells[columns[part]]?.trim() || undefined;
  const place = { line };
  // A number in an "id" column only counts the rows.
  const given = /^\d*$/.test(cell('id') ?? '') ? undefined : cell('id');
  const wanted = given ?? (slugOf(cell('title') ?? '') || `${slugOf(reading.file.stem)}-${cell('id') ?? line}`);
  const message = (role: TemplateMessage['role'], part: Part): TemplateMessage[] =>
    cell(part) ? [{ role, content: verbatim((cells[columns[part]] ?? '').replace(/\r\n?/g, '\n')) }] : [];
  const messages = [...message('system', 'prompt'), ...message('user', 'user')];
  const temperature = cell('temperature')?.normalize('NFKC');
  const draft: DraftPrompt = {
    id: messages.length ? claimId(reading, wanted, place) : wanted,
    origin: `From ${[reading.file.path, sheet.name].filter(Boolean).join(', ')}, row ${line}`,
    name: cell('title'),
    description: cell('description'),
    tags: cell('tags')?.match(/[^\s,，、;；|[\]"](?:[^,，、;；|[\]"\n]*[^\s,，、;；|[\]"])?/g) ?? [],
    model: { name: cell('model'), place },
    settings: temperature ? { temperature: Number(temperature.replace(',', '.')) } : {},
    messages,
  };
  addPrompt(reading, draft, place);
}

function readTable(reading: Importer, table: Table) {
  const { sheet, start, headings, columns } = table;
  const rows = [...sheet.rows.entries()].filter(([at, cells]) => at >= start && !isBlankRow(cells));
  if (rows.length > IMPORT_LIMITS.prompts) throw importTooLarge(IMPORT_LIMITS.prompts, 'prompts', '个提示词');
  const width = headings.findLastIndex(Boolean) + 1;
  const [overlong] = (sheet.delimited && rows.find(([, cells]) => !isBlankRow(cells.slice(width)))) || [];
  if (overlong !== undefined)
    throw brokenRow(sheet.name, overlong + 1, {
      en: 'it has more cells than there are headings (text with a comma needs quotes around it)',
      zh: '单元格比表头多（含有逗号的文字需要加引号）',
    });
  const filled = new Set(rows.flatMap(([, cells]) => cells.flatMap((cell, at) => (cell.trim() ? at : []))));
  for (const at of filled) {
    const name = headings[at]?.trim() || columnLetter(at);
    if (Object.values(columns).includes(at) || (headings[at] && isSerialNumberHeading(name))) continue;
    const message = { en: `The column "${name}" is left out.`, zh: `“${name}”列未导入。` };
    reading.note('left_out', message, { line: start || undefined });
  }
  for (const [at, cells] of rows)
    if (cells.join() !== headings.join())
      reading.part(undefined, (part) => readRow(part, table, cells, at + 1), { place: { line: at + 1 } });
}

const sheetsOf = ({ path, bytes }: SourceFile) =>
  readSheets(path, bytes).filter(({ rows, isDocument }) => !isDocument && !rows.every(isBlankRow));

function readPrompts(reading: Importer) {
  const sheets = sheetsOf(reading.file).map((sheet) => ({ sheet, table: tableOf(sheet) }));
  if (!sheets.some(({ table }) => table))
    throw new ImportError({
      en: 'No column is headed "prompt". Head the texts "prompt", and their titles "name".',
      zh: '找不到“提示词”列。请把正文所在列的表头写成“提示词”，标题所在列写成“名称”。',
    });
  for (const { sheet, table } of sheets) {
    const message = {
      en: `The sheet "${sheet.name}" has no column headed "prompt", and is left out.`,
      zh: `工作表“${sheet.name}”没有“提示词”列，未导入。`,
    };
    if (table) readTable(reading, table);
    else reading.note('left_out', message);
  }
}

export const spreadsheet: Format = {
  recognises: (file) => /^(csv|tsv|txt|xls[xm]?|jsonl?|ndjson)$/.test(file.extension) && sheetsOf(file).some(tableOf),
  read: eachFile(readPrompts),
};
