import { defineMessages, plural } from '@/components/i18n';
import { figure } from '@/lib/domain/wording';

export const corpusImportMessages = defineMessages({
  title: { en: 'Import a file', zh: '导入文件' },
  drop: { en: 'Drop a file here, or click to choose one', zh: '把文件拖到这里，或点击选择' },
  formats: {
    en: 'Excel, CSV, TSV, JSON, JSONL, Markdown or text, up to 100 MB',
    zh: '支持 Excel、CSV、TSV、JSON、JSONL、Markdown 和文本，最大 100 MB',
  },
  another: { en: 'Choose another', zh: '换一个文件' },
  exists: { en: 'A corpus has this name. The file goes into it.', zh: '已有同名语料，文件会导入到它里面。' },
  mode: { en: 'The rows that are there now', zh: '现有的行' },
  replace: { en: 'Replace them', zh: '用文件替换' },
  replaceHint: { en: 'The corpus becomes this file', zh: '语料内容以这个文件为准' },
  merge: { en: 'Update them', zh: '用文件更新' },
  mergeHint: { en: 'Only what was changed in the file changes', zh: '只应用你在文件里做的改动' },
  append: { en: 'Keep them', zh: '保留并追加' },
  appendHint: { en: "The file's rows are added at the end", zh: '文件里的行加到末尾' },
  keepLater: { en: 'Keep what was changed meanwhile', zh: '保留这期间的其他改动' },
  behind: {
    en: 'The corpus has changes that this file does not. Untick to replace those too.',
    zh: '语料里有这个文件没有的改动。取消勾选则一并覆盖。',
  },
  sheets: { en: 'Sheets', zh: '工作表' },
  columns: { en: 'Columns', zh: '列的对应关系' },
  headerRow: { en: 'Headings', zh: '表头位置' },
  inRow: (row: number) => ({ en: `Headings in row ${row}`, zh: `表头在第 ${row} 行` }),
  noHeader: { en: 'No headings', zh: '没有表头' },
  keep: { en: 'Extra column', zh: '附加列' },
  roleOf: (column: string) => ({ en: `Use "${column}" as`, zh: `“${column}”列用作` }),
  guessed: {
    en: 'These headings are new to Reins. Check which column is the question, and which the answer.',
    zh: '没能从表头认出这些列，请确认哪一列是问题、哪一列是回答。',
  },
  outcome: (rows: number) => ({ en: `Afterwards: ${plural(rows, 'row')}`, zh: `导入后共 ${figure(rows)} 行` }),
  same: { en: 'No row would be added, changed or removed.', zh: '不会新增、修改或删除任何一行。' },
  reading: { en: 'Reading the file…', zh: '正在读取文件…' },
  importing: { en: 'Importing…', zh: '正在导入…' },
  done: (rows: number) => ({
    en: `Imported. It now has ${plural(rows, 'row')}.`,
    zh: `导入完成，现有 ${figure(rows)} 行。`,
  }),
});
