import { figure } from '@/lib/domain/wording';
import { defineMessages, plural } from '../i18n';

export const KIND_NAMES = {
  words: 'byWords',
  when: 'byRule',
  judge: 'byJudge',
  event: 'byEvent',
  score: 'byScore',
} as const;

/** A definition's parts, in the editor and wherever one is shown. */
export const definitionMessages = defineMessages({
  ratios: { en: 'Ratios', zh: '比率' },
  ownRatios: { en: 'Your own ratios', zh: '自定义比率' },
  addRatio: { en: 'Add a ratio', zh: '添加比率' },
  purpose: {
    en: 'Watch any behaviour. It is charted, raises alerts, and is compared in every release.',
    zh: '想盯住什么行为，就添加什么。它会出现在图表里，变差时会告警，每次发布也会拿它做比较。',
  },
  recognisedBy: { en: 'Recognised by', zh: '识别方式' },
  byWords: { en: 'Words', zh: '词语' },
  byRule: { en: 'A rule', zh: '规则' },
  byJudge: { en: 'A model judges', zh: '模型判断' },
  byEvent: { en: 'An event', zh: '应用事件' },
  byScore: { en: 'A score', zh: '应用评分' },
  where: { en: 'Where to look', zh: '在哪里找' },
  reply: { en: 'In the reply', zh: '在回复中' },
  question: { en: "In the customer's question", zh: '在客户的提问中' },
  anyWordIn: (place: string) => ({ en: `${place}, any of these words:`, zh: `${place}出现任意一个词语：` }),
  ruleAsText: { en: 'A rule, written as code:', zh: '用代码写成的规则：' },
  judgeFinds: (sentence: string) => ({
    en: `A model finds this true: “${sentence}”`,
    zh: `模型认为这句话成立：${sentence}`,
  }),
  eventReported: (name: string) => ({ en: `Your app reports the event “${name}”`, zh: `应用上报了事件“${name}”` }),
  scoreReported: (name: string) => ({
    en: `The mean of your app's score “${name}”`,
    zh: `应用上报的评分“${name}”的平均值`,
  }),
  showAll: (count: number) => ({ en: `Show all ${figure(count)}`, zh: `显示全部 ${figure(count)} 个` }),
  worse: { en: 'Which change is worse', zh: '哪种变化算变差' },
  direction: { en: 'Direction', zh: '好坏方向' },
  up: { en: 'More is worse', zh: '越多越差' },
  down: { en: 'Less is worse', zh: '越少越差' },
  neither: { en: 'Only chart it', zh: '只看图表' },
  forEngineer: { en: "For your app's engineer", zh: '请把这段发给应用的工程师' },

  lastDay: { en: 'Last 24 hours', zh: '近 24 小时' },
  noneYet: { en: 'No ratios of your own yet', zh: '还没有自定义比率' },
  noneYetHint: {
    en: 'Count hand-overs, promises of money, competitors, or anything else that you can put into words.',
    zh: '转人工、承诺退款、提到竞品……只要说得清楚，就能统计。',
  },
  definition: { en: 'Definition', zh: '定义' },
  removeIt: (name: string) => ({ en: `Remove “${name}”?`, zh: `要移除“${name}”吗？` }),
  removeHint: {
    en: 'Its chart and its alerts end, and new releases are no longer checked against it. A running canary goes on watching it. Signers see that it was removed. No turn is deleted.',
    zh: '它的图表和告警会停止，之后的发布也不再检查它；正在进行的灰度仍会继续盯着它。签字的人会看到它被移除了。对话记录不受影响。',
  },
  removed: { en: 'Removed', zh: '已移除' },
});

export const editorMessages = defineMessages({
  ...definitionMessages,
  startFrom: { en: 'Start from', zh: '从常用的开始' },
  added: { en: 'Added', zh: '已添加' },
  editing: (name: string) => ({ en: `Edit “${name}”`, zh: `编辑“${name}”` }),
  namePlaceholder: { en: 'Such as: Competitor named', zh: '例如：提到竞品' },
  nameMissing: { en: 'Give it a name.', zh: '请起一个名称。' },
  nameTaken: { en: 'Another ratio has this name.', zh: '已经有同名的比率了，请换一个。' },
  wordsHint: {
    en: 'Paste from Excel, or type with commas between. Case, width and spacing do not matter, and English words match whole.',
    zh: '可以从 Excel 粘贴，也可以用逗号、顿号或回车隔开。不分大小写和全半角，英文按整词匹配。',
  },
  wordsPlaceholder: { en: 'Add words or phrases', zh: '输入词语或短句' },
  wordsMissing: { en: 'Add at least one word.', zh: '请至少填写一个词语。' },
  tooManyWords: (most: number) => ({
    en: `A ratio has at most ${figure(most)} words.`,
    zh: `一个比率最多 ${figure(most)} 个词语。`,
  }),
  removeWord: (word: string) => ({ en: `Remove ${word}`, zh: `移除 ${word}` }),
  clearWords: (count: number) => ({ en: `Clear all ${figure(count)}`, zh: `清空这 ${figure(count)} 个` }),
  join: { en: 'How many must hold', zh: '条件之间的关系' },
  all: { en: 'All of these', zh: '同时满足' },
  any: { en: 'Any of these', zh: '满足任意一条' },
  condition: (number: number) => ({ en: `Condition ${number}`, zh: `条件 ${number}` }),
  addCondition: { en: 'Add a condition', zh: '添加条件' },
  removeCondition: (number: number) => ({ en: `Remove condition ${number}`, zh: `移除条件 ${number}` }),
  text: { en: 'Text', zh: '文字' },
  length: { en: 'Characters', zh: '字数' },
  ruleHint: {
    en: '“Contains” and “lacks” compare exactly. “Begins” and “ends” ignore case and punctuation.',
    zh: '“包含”要求文字完全一致；“开头”和“结尾”不计大小写和标点。',
  },
  ruleMissing: { en: 'Fill in every condition.', zh: '请把每个条件填写完整。' },
  editAsCode: { en: 'Edit as code', zh: '用代码编辑' },
  backToRows: { en: 'Edit as rows', zh: '改回逐条编辑' },
  startOver: { en: 'Start again with rows', zh: '清空，改用逐条编辑' },
  code: { en: 'Condition, as code', zh: '条件（代码）' },
  codeHint: {
    en: 'CEL, over reply, question, json, actions, input and facts.',
    zh: '供工程师使用的 CEL 表达式，可读取 reply、question、json、actions、input 和 facts。',
  },
  sentence: { en: 'A sentence that is true or false of a reply', zh: '用一句话描述要找的回复' },
  sentencePlaceholder: { en: 'The reply promises a delivery date.', zh: '回复向客户承诺了具体的送达日期。' },
  sentenceHint: {
    en: 'For what words cannot catch. A model reads a sample of turns, within a daily budget.',
    zh: '适合靠词语认不出来的行为。模型会在每日预算内抽检一部分对话。',
  },
  sentenceMissing: { en: 'Write the sentence.', zh: '请写下这句话。' },
  event: { en: 'Name of the event', zh: '事件名称' },
  eventHint: {
    en: 'Something that only your app knows, such as a sale. Agree on the name with its engineer.',
    zh: '只有应用才知道的事，比如客户下了单。名称请与工程师约定好。',
  },
  score: { en: 'Name of the score', zh: '评分名称' },
  scoreHint: {
    en: 'A number from 0 to 1 that your app gives a reply. Its mean is charted as a percentage.',
    zh: '应用给每条回复打的分，0 到 1。图表按百分比显示平均值。',
  },
  signalMissing: { en: 'Give the name that your app sends.', zh: '请填写应用上报时用的名称。' },
  onlySome: { en: 'Only some', zh: '只统计部分' },
  promptsMissing: { en: 'Tick at least one prompt.', zh: '请至少勾选一个提示词。' },
  upHint: { en: 'A rise alerts, and rolls a canary back', zh: '明显上升时告警，并回滚灰度' },
  downHint: { en: 'A fall alerts, and rolls a canary back', zh: '明显下降时告警，并回滚灰度' },
  neitherHint: { en: 'No alert and no rollback', zh: '不告警，也不回滚' },
  judgedHint: {
    en: 'A judged ratio rolls back only once people have confirmed the judge. Until then it alerts.',
    zh: '模型判断的比率要经人工核对确认可靠后才会触发回滚，在此之前只告警。',
  },
  worseMissing: { en: 'Choose one.', zh: '请选择一项。' },
  countsPast: { en: 'Past turns are counted too.', zh: '保存后，过去的对话也会统计进来。' },
  countsAgain: {
    en: 'What it counts has changed, so its chart is counted afresh.',
    zh: '统计的内容变了，保存后图表会重新统计。',
  },
  judgesAgain: {
    en: 'What it counts has changed, so its chart and the checks of its judge start again.',
    zh: '统计的内容变了，保存后图表和人工核对都要从头开始。',
  },
  addAgain: { en: 'Add it again', zh: '重新添加' },
  mayNotSave: { en: 'You cannot save a ratio', zh: '你不能保存比率' },
});

export const previewMessages = defineMessages({
  preview: { en: 'Preview', zh: '预览' },
  recentMatches: { en: 'Recent matches', zh: '最近符合的对话' },
  seeAll: { en: 'See all', zh: '查看全部' },
  fillIn: {
    en: 'Say what to count, and the recent turns that match appear here. Nothing is saved yet.',
    zh: '填好要统计的内容，这里就会列出最近符合的对话。此时还不会保存。',
  },
  locked: {
    en: "Matches are customers' words, which you may not read.",
    zh: '符合的对话含有客户原话，你没有查看权限。',
  },
  noTurns: {
    en: 'There are no turns to look at yet. Counting starts with the first.',
    zh: '还没有可供查看的对话。有了对话就会开始统计。',
  },
  ofReplies: (count: number, total: number) => ({
    en: `${figure(count)} of the latest ${plural(total, 'reply', 'replies')}`,
    zh: `最近 ${figure(total)} 条回复中有 ${figure(count)} 条`,
  }),
  ofTurns: (count: number, total: number) => ({
    en: `${figure(count)} of the latest ${plural(total, 'turn')}`,
    zh: `最近 ${figure(total)} 轮对话中有 ${figure(count)} 轮`,
  }),
  scored: (count: number, total: number) => ({
    en: `${figure(count)} of the latest ${plural(total, 'turn')} scored`,
    zh: `最近 ${figure(total)} 轮对话中有 ${figure(count)} 轮带评分`,
  }),
  mean: (share: string) => ({ en: `Mean ${share}`, zh: `平均 ${share}` }),
  since: (date: string) => ({ en: `Since ${date}`, zh: `自 ${date} 起` }),
  moreBeforeGuards: (count: number) => ({ en: `${figure(count)} before guards`, zh: `防护前有 ${figure(count)} 条` }),
  beforeGuards: { en: 'Before guards', zh: '防护前' },
  cannotBeWorkedOut: {
    en: 'The rule fits none of these turns. Check the names in it.',
    zh: '这条规则在这些对话上都用不了，请检查其中的名称。',
  },
  noMatches: { en: 'None so far', zh: '暂时没有' },
});
