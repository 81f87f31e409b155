import { defineMessages, plural } from '@/components/i18n';
import { figure } from '@/lib/domain/wording';

export const qualityMessages = defineMessages({
  checking: { en: 'Checking…', zh: '正在检查…' },
  passed: { en: 'No problems found', zh: '没有发现问题' },
  checked: (rows: number) => ({ en: `${plural(rows, 'row')} checked`, zh: `已检查 ${figure(rows)} 行` }),
  mustFix: (count: number) => ({ en: `${count} to fix before release`, zh: `${count} 个问题须在发布前解决` }),
  onlyAdvice: (count: number) => ({
    en: `Can be released, with ${plural(count, 'suggestion')}`,
    zh: `可以发布，另有 ${count} 条建议`,
  }),
  noPrompt: {
    en: 'No prompt uses this corpus yet. Once one does, emoji, length and banned words are checked against it too.',
    zh: '还没有提示词使用这份语料。用上之后，还会对照提示词检查表情、长度和禁用词。',
  },
  block: { en: 'Must fix', zh: '必须解决' },
  warn: { en: 'Suggestion', zh: '建议' },
  promptNames: (names: string) => ({ en: `Prompt: ${names}`, zh: `提示词：${names}` }),
  showRows: { en: 'Show rows', zh: '查看这些行' },
  openCorpus: { en: 'Open the corpus', zh: '打开语料' },
  row: (number: number) => ({ en: `Row ${figure(number)}`, zh: `第 ${figure(number)} 行` }),
  moreRows: (count: number) => ({ en: `and ${plural(count, 'more row')}`, zh: `还有 ${figure(count)} 行` }),
  emptyCell: { en: '(empty)', zh: '（空）' },
  nothingToFix: { en: 'These rows have changed, and need no fix now.', zh: '这些行已经改过，无需再处理。' },
  waive: { en: 'Waive', zh: '豁免' },
  waiveTitle: { en: 'Waive this finding', zh: '豁免这个问题' },
  waiveNote: {
    en: 'Signers will see your reason. A row that is changed later is checked again.',
    zh: '签字人会看到你填写的理由。这些行以后如有改动，会重新检查。',
  },
  waiveAll: (count: number) => ({ en: `All ${plural(count, 'row')}`, zh: `全部 ${figure(count)} 行` }),
  waiveSome: { en: 'Choose rows', zh: '选择部分行' },
  chosenRows: (count: number) => ({ en: `${plural(count, 'row')} chosen`, zh: `已选 ${figure(count)} 行` }),
  whichRows: { en: 'Rows to waive', zh: '豁免范围' },
  waived: { en: 'Waived', zh: '已豁免' },
  waivedRows: (count: number) => ({ en: plural(count, 'row'), zh: `${figure(count)} 行` }),
  takeBack: { en: 'Take back', zh: '撤销豁免' },
  questionHint: { en: 'Type what a customer might ask', zh: '输入客户可能会问的话' },
  tryIntro: { en: 'See which rows the model would be shown.', zh: '看看模型会参考哪几行。' },
  nothingClose: { en: 'No row is close', zh: '没有相近的行' },
  nothingCloseNote: {
    en: 'The model would answer without this corpus. If customers ask this, add a row for it.',
    zh: '模型回答时不会参考这份语料。如果客户常这样问，建议补一行。',
  },
  wouldUse: (count: number) => ({ en: `The model would see ${plural(count, 'row')}`, zh: `模型会参考这 ${count} 行` }),
  closeness: { en: 'Closeness', zh: '相近程度' },
  embedding: (percent: string) => ({
    en: `Matching by meaning is being prepared (${percent}). Until then, rows match by their words.`,
    zh: `正在准备语义匹配（${percent}），完成前先按字面匹配。`,
  }),
  embeddingSkipped: {
    en: 'Matched by words alone. Matching by meaning needs saved rows, and the right to use the playground.',
    zh: '这里只按字面匹配。语义匹配需要先保存修改，并且有试验台的使用权限。',
  },
  embeddingFailed: (model: string) => ({
    en: `${model} could not be used, so rows matched by their words alone.`,
    zh: `${model} 无法使用，这次只按字面匹配。`,
  }),
});

export const checkNames = defineMessages({
  emoji: { en: 'Emoji', zh: '表情' },
  banned: { en: 'Banned words', zh: '禁用词' },
  length: { en: 'Length', zh: '长度' },
  language: { en: 'Language', zh: '语言' },
  contract: { en: 'Output contract', zh: '输出约定' },
  opening: { en: 'Stock opening', zh: '固定开场白' },
  closing: { en: 'Stock closing', zh: '固定结束语' },
  empty: { en: 'Empty cells', zh: '空白' },
  personal: { en: 'Personal data', zh: '个人信息' },
  duplicate: { en: 'Duplicates', zh: '重复' },
  near_duplicate: { en: 'Near-duplicates', zh: '近似重复' },
  conflict: { en: 'Conflicting answers', zh: '回答不一致' },
  leak: { en: 'Leaked cases', zh: '测试用例泄露' },
});
