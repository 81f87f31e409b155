import { defineMessages, plural } from '@/components/i18n';
import type { Counts } from '@/lib/domain/corpus/diff';
import { figure } from '@/lib/domain/wording';

export const corpusMessages = defineMessages({
  about: {
    en: 'The examples that your bot imitates, the knowledge that it looks up, and the cases that test it.',
    zh: '机器人模仿的示例、查阅的知识，以及用来检验它的测试用例。',
  },
  knowledge: { en: 'Knowledge', zh: '知识' },
  examplesHint: { en: 'Replies for the bot to imitate', zh: '让机器人照着学的问答' },
  knowledgeHint: { en: 'Facts for it to look up', zh: '供机器人查阅的事实' },
  casesHint: { en: 'Questions to test each release', zh: '每次发布前用来测试' },
  kind: { en: 'Kind', zh: '类型' },
  rowsTab: { en: 'Rows', zh: '内容' },
  rowCount: { en: 'Rows', zh: '行数' },
  rows: (count: number) => ({ en: plural(count, 'row'), zh: `${figure(count)} 行` }),
  lastSaved: { en: 'Last saved', zh: '最近保存' },
  importFile: { en: 'Import a file', zh: '导入文件' },
  startEmpty: { en: 'Start empty', zh: '新建空白语料' },
  noCorpora: { en: 'No corpora yet', zh: '还没有语料' },
  noCorporaHint: {
    en: 'Bring the spreadsheet of questions and answers that you already keep.',
    zh: '把你现有的问答表格直接导入进来就可以。',
  },
  delete: { en: 'Delete corpus', zh: '删除语料' },
  deleteTitle: (id: string) => ({ en: `Delete "${id}"?`, zh: `删除“${id}”？` }),
  deleteHint: {
    en: 'Its comments go with it. Releases keep the versions that they already hold.',
    zh: '评论会一并删除。已有的发布仍保留它们用到的版本。',
  },
  usedBy: { en: 'Used by', zh: '用于提示词' },
  unused: { en: 'No prompt uses it yet.', zh: '还没有提示词使用它。' },
  makePrompt: { en: 'Make a prompt with it', zh: '用它新建提示词' },
  useIt: { en: 'Choose it in a prompt', zh: '在已有提示词中选用' },

  input: { en: 'Question', zh: '问题' },
  output: { en: 'Answer', zh: '回答' },
  knowledgeInput: { en: 'Question or title', zh: '问题或标题' },
  knowledgeOutput: { en: 'Content', zh: '内容' },
  casesOutput: { en: 'Expected answer', zh: '期望的回答' },
  earlierTurns: { en: 'Earlier turns', zh: '前文对话' },
  bot: { en: 'Bot', zh: '机器人' },

  added: { en: 'Added', zh: '新增' },
  changed: { en: 'Changed', zh: '修改' },
  removed: { en: 'Removed', zh: '删除' },
  countOf: (kind: keyof Counts, count: number) => ({
    en: `${plural(count, 'row')} ${kind}`,
    zh: `${{ added: '新增', changed: '修改', removed: '删除' }[kind]} ${figure(count)} 行`,
  }),
  saveFirst: { en: 'Save your changes first, so that the release holds them.', zh: '请先保存改动，发布才会包含它们。' },
  draftStays: (count: number) => ({
    en: `Your unsaved changes to ${plural(count, 'row')} are not included. They stay unsaved, and will show on top of the result.`,
    zh: `你还有 ${figure(count)} 行改动没有保存，这一步不包含它们。完成后它们仍是未保存的改动，不会丢失。`,
  }),
  draftNotExported: (count: number) => ({
    en: `Your unsaved changes to ${plural(count, 'row')} will not be in the file. Save first to include them.`,
    zh: `文件不包含你未保存的 ${figure(count)} 行改动。如需包含，请先保存。`,
  }),
  noChanges: { en: 'No row differs.', zh: '没有任何一行不同。' },
  reordered: { en: 'The same rows, in another order.', zh: '内容相同，只是行的顺序变了。' },
  latest: { en: 'Latest', zh: '最新' },
  edited: { en: 'Edited', zh: '编辑' },
  created: { en: 'Created', zh: '创建' },
  imported: (file: string) => ({ en: `Imported ${file}`, zh: `导入 ${file}` }),
  restored: (number: string) => ({ en: `Restored revision ${number}`, zh: `恢复到修订 ${number}` }),
  compare: { en: 'Compare', zh: '对比' },
  whatItChanged: { en: 'What it changed', zh: '这次改了什么' },
  sinceThen: { en: 'Changes since', zh: '此后的改动' },
  restore: { en: 'Restore', zh: '恢复' },
  restoreTitle: (number: number) => ({ en: `Restore revision ${number}?`, zh: `恢复到修订 ${number}？` }),
  restoreHint: {
    en: 'Its rows are saved as a new revision, with the changes below. Customers see nothing until it is released.',
    zh: '它的内容会保存为一个新修订，改动如下。发布之前不会影响客户。',
  },

  clashTitle: (count: number) => ({
    en: `${plural(count, 'row')} changed on both sides`,
    zh: `有 ${figure(count)} 行两边都改过`,
  }),
  clashHint: {
    en: 'Choose which to keep. All other changes, yours and theirs, are kept.',
    zh: '请选择保留哪一方。双方的其他改动都会保留。',
  },
  secondCopy: {
    en: 'This file lacks changes that you imported earlier, so it may be another copy of that export. To keep them, choose "Theirs".',
    zh: '这个文件里没有你之前导入过的改动，可能是同一次导出的另一份副本。要保留那些改动，请选“对方的”。',
  },
  theirs: { en: 'Theirs', zh: '对方的' },
  yours: { en: 'Yours', zh: '你的' },
  allTheirs: { en: 'Keep all of theirs', zh: '全部用对方的' },
  allYours: { en: 'Keep all of yours', zh: '全部用你的' },
  rowDeleted: { en: 'Deleted the row', zh: '删除了这一行' },
  rowAbsent: { en: 'Has no such row', zh: '没有这一行' },
  moreClashes: (count: number) => ({
    en: `For the other ${plural(count, 'row')}, choose all of yours or all of theirs above.`,
    zh: `其余 ${figure(count)} 行，请在上方选择“全部用你的”或“全部用对方的”。`,
  }),

  addToCorpus: { en: 'Add to a corpus', zh: '加入语料' },
  addHint: {
    en: 'Correct the reply to what the bot should have said. Customers see nothing until it is released.',
    zh: '把回答改成机器人本该说的话。发布之前不会影响客户。',
  },
  masked: { en: 'Personal data was masked. Check that none is left.', zh: '个人信息已打码，请再检查有没有遗漏。' },
  willMask: {
    en: 'The number or address that you typed will be masked too.',
    zh: '你输入的号码或邮箱也会被打码。',
  },
  addAs: { en: 'Add as', zh: '加入为' },
  newCorpus: { en: 'A new corpus…', zh: '新建语料…' },
  add: { en: 'Add', zh: '加入' },
  addedTo: (id: string) => ({ en: `Added to "${id}"`, zh: `已加入“${id}”` }),
  addTurn: { en: 'Add a turn', zh: '再加一轮对话' },
  removeMessage: { en: 'Remove this message', zh: '删除这条消息' },
});
