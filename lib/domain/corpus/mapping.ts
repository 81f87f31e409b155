import { Problem } from '../problem';
import { isCaseColumn } from './case-headings';
import { columnsHeaded, stampsIn } from './export-headings';
import { countKnownHeadings, findHeaderRow, guessColumn, isSerialNumberHeading, namedColumn } from './headings';
import { CORPUS_LIMITS, cellFault, checkColumns, tooManyRows } from './limits';
import { type CorpusKind, type Row, toRow } from './row';
import { brokenRow, columnLetter, isBlankRow, type Sheet, unreadableFile } from './sheet';
import { STAMP } from './stamp';

/** What a person may say about a file. Whatever they leave out is worked out. */
export type Choices = {
  kind?: CorpusKind;
  input?: string;
  /** Empty for none. */
  output?: string;
  /** The number of the row that holds the headings; 0 for none. */
  header?: number;
  /** Names joined by "/", which no sheet's name can hold. */
  sheet?: string;
};

type Mapping = {
  sheet: Sheet;
  header: number;
  headings: string[];
  /** The headings, with those of a Chinese export as the corpus knows them. */
  columns: string[];
  input: number;
  output: number;
  isGuess: boolean;
  stamp?: string;
};

function distinct(names: string[]): string[] {
  const used = new Set<string>();
  return names.map((name) => {
    let free = name;
    for (let count = 2; used.has(free); count++) free = `${name} (${count})`;
    used.add(free);
    return free;
  });
}

function mapSheet(sheet: Sheet, choices: Choices): Mapping {
  const named = [choices.input, choices.output].filter((name): name is string => !!name);
  const header = sheet.headings ? 0 : (choices.header ?? findHeaderRow(sheet.rows, named));
  const given = sheet.headings ?? sheet.rows[header - 1] ?? [];
  const hasData: boolean[] = [];
  for (const cells of sheet.rows.slice(header))
    for (let index = 0; index < cells.length; index++) if (cells[index]) hasData[index] = true;
  const width = Math.max(given.findLastIndex(Boolean), hasData.lastIndexOf(true)) + 1;
  const names = Array.from({ length: width }, (_, index) => given[index]?.trim() ?? '');
  const stamps = stampsIn(names, sheet.rows);
  const meant = columnsHeaded(names);
  checkColumns(meant.filter((name, index) => name && name !== '_id' && !stamps[index]));
  // A column with neither a heading nor data keeps its place, and has no name. Nor has the stamp's.
  const nameAll = (some: string[]) =>
    distinct(some.map((name, index) => name || columnLetter(index))).map((name, index) =>
      (some[index] || hasData[index]) && !stamps[index] ? name : '',
    );
  const [headings, columns] = [nameAll(names), nameAll(meant)];

  const open = meant.map((name) => (choices.kind === 'cases' && isCaseColumn(name) ? '' : name));
  const find = (part: 'input' | 'output', taken: number) => {
    const name = choices[part];
    return name === undefined ? guessColumn(open, part, taken) : name ? namedColumn(headings, name) : -1;
  };
  let input = find('input', choices.output ? find('output', -1) : -1);
  let output = find('output', input);
  const spare = [...headings.keys()].filter(
    (index) =>
      headings[index] &&
      open[index] === meant[index] &&
      index !== input &&
      index !== output &&
      !(given.length && isSerialNumberHeading(meant[index] ?? '')),
  );
  const needsInput = input < 0 && !choices.input;
  const needsOutput = output < 0 && choices.output === undefined;
  const needed = Number(needsInput) + Number(needsOutput);
  const firstCells = sheet.rows.find((cells, at) => at >= header && !isBlankRow(cells));
  const holdsWords = /\p{L}/u.test(firstCells?.[spare[0] ?? -1] ?? '');
  // An export that has lost one of the two must not have another column take its place unasked.
  const isDoubtful = stamps.some(Boolean) ? spare.length > 0 : spare.length > needed;
  const isGuess = (needed > 0 && isDoubtful) || (needsInput && (!holdsWords || (needsOutput && given.length > 0)));
  if (needsInput) input = spare.shift() ?? -1;
  if (needsOutput) output = spare.shift() ?? -1;
  return { sheet, header, headings, columns, input, output, isGuess, stamp: stamps.find(Boolean) };
}

/** Which sheets and columns to read. Of several sheets, by default those with the usual headings. */
export function mapSheets(sheets: Sheet[], choices: Choices): Mapping[] {
  const names = choices.sheet?.split('/');
  const unknown = names?.find((name) => !sheets.some((sheet) => sheet.name === name));
  if (unknown !== undefined) {
    const found = sheets.map(({ name }) => name).join(', ');
    throw unreadableFile({
      en: `The file has no sheet "${unknown}". Its sheets are: ${found}.`,
      zh: `文件中没有工作表“${unknown}”。现有工作表：${found}。`,
    });
  }
  const mappings = sheets
    .filter(
      ({ name, rows, headings }) => (!names || names.includes(name)) && (headings?.length || !rows.every(isBlankRow)),
    )
    .map((sheet) => mapSheet(sheet, choices));
  if (!mappings.length) throw unreadableFile({ en: 'The file is empty.', zh: '文件是空的。' });
  if (names) return mappings;
  const fitness = ({ header, headings, input, output, sheet }: Mapping) => {
    if (choices.input) return input < 0 ? 0 : 1 + Number(output >= 0);
    return header || sheet.headings ? countKnownHeadings(headings) : 0;
  };
  const best = Math.max(...mappings.map(fitness));
  if (best) return mappings.filter((mapping) => fitness(mapping) === best);
  const longest = mappings.reduce((one, other) => (other.sheet.rows.length > one.sheet.rows.length ? other : one));
  return [{ ...longest, isGuess: longest.isGuess || (mappings.length > 1 && !choices.input) }];
}

/** Refuses a mapping that lacks a named column, or that a person should confirm. */
export function requireConfirmedMapping({ headings, input, output, isGuess }: Mapping, choices: Choices) {
  const found = headings.filter(Boolean);
  const column = input < 0 ? choices.input : output < 0 ? choices.output : '';
  if (!column && input >= 0 && !isGuess) return;
  const cause = column
    ? { en: `The file has no column "${column}".`, zh: `文件中没有“${column}”列。` }
    : {
        en: 'It is not clear which columns hold the input and the output.',
        zh: '无法确定哪一列是问题、哪一列是回答。',
      };
  throw new Problem(422, 'missing_column', {
    cause: {
      en: `${cause.en} Its columns are: ${found.join(', ')}.`,
      zh: `${cause.zh}现有的列：${found.join('、')}。`,
    },
    fix: {
      en: 'Name them with "input" and "output", or head them "question" and "answer". Without headings, send header=0.',
      zh: '请指定问题列和回答列，或把表头改为“问题”和“答案”。',
    },
    values: { column, found },
  });
}

/** Each heading's name in the corpus. Another column that is itself called "input" or "output" steps aside. */
function columnsOf({ columns, input, output }: Mapping): string[] {
  const others = columns.map((heading, index) => (index === input || index === output ? '' : heading));
  const names = distinct(['input', 'output', ...others]).slice(2);
  return names.map((name, index) =>
    index === input ? 'input' : index === output ? 'output' : others[index] ? name : '',
  );
}

const folded = (name: string) => name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');

/** "Topic" is the column that is known as "topic", unless the sheet has both. */
function respell(names: string[], known: string[]): string[] {
  const unused = known.filter((name) => !names.includes(name) && name !== 'input' && name !== 'output');
  return names.map((name) => {
    const at = known.includes(name) ? -1 : unused.findIndex((other) => folded(other) === folded(name));
    return at < 0 ? name : (unused.splice(at, 1)[0] ?? name);
  });
}

/** Reins reads these by name. */
const OWN_COLUMNS = ['_id', 'history'];

const UNQUOTED = {
  en: 'it has more cells than there are headings, so a cell that holds the separator needs quotes around it',
  zh: '单元格比表头多，含有分隔符的单元格需要加上英文双引号',
};

const UNDER_STAMP = {
  en: "it has text in the stamp's column, which must stay empty. Give the text a column of its own, or put quotes around a cell that holds the separator",
  zh: '“导出标记”这一列必须留空。请把其中的文字移到新的一列；含有分隔符的单元格需要加上英文双引号',
};

/** A row's `_id` is the file's own, or empty. `existing` are the corpus's columns, whose spelling stays. */
export function mappedRows(mappings: Mapping[], existing: string[] = []): { columns: string[]; rows: Row[] } {
  const rows: Row[] = [];
  const found = new Set(['input', 'output']);
  const sheetsNames = mappings.map((mapping) => {
    const names = respell(columnsOf(mapping), [...new Set([...existing, ...found, ...OWN_COLUMNS])]);
    for (const name of names) if (name && name !== '_id') found.add(name);
    checkColumns([...found]);
    return names;
  });
  const columns = [...found];
  for (const [place, { sheet, header, input, output }] of mappings.entries()) {
    const names = sheetsNames[place] ?? [];
    const headerCells = sheet.rows[header - 1];
    const stampAt = headerCells?.findIndex((heading) => STAMP.test(heading)) ?? -1;
    const filled = [...names.entries()].filter(([, name]) => name);
    for (let at = header; at < sheet.rows.length; at++) {
      const values = sheet.rows[at] ?? [];
      if (isBlankRow(values)) continue;
      if (sheet.delimited && headerCells && !isBlankRow(values.slice(headerCells.length)))
        throw brokenRow(sheet.name, at + 1, UNQUOTED);
      if (values[stampAt]?.trim()) throw brokenRow(sheet.name, at + 1, UNDER_STAMP);
      const cells = Object.fromEntries(filled.map(([index, name]) => [name, values[index] ?? '']));
      if (input === output) cells.output = values[output] ?? '';
      const fault = cellFault(cells);
      if (fault) throw brokenRow(sheet.name, at + 1, fault);
      if (rows.push(toRow(cells._id ?? '', cells)) > CORPUS_LIMITS.rows) throw tooManyRows();
    }
  }
  return { columns, rows };
}
