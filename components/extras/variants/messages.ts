import { defineMessages, plural } from '@/components/i18n';

export const variantMessages = defineMessages({
  tab: { en: 'Variants', zh: '变体' },
  emptyTitle: { en: 'Let Reins try other wordings', zh: '让 Reins 试试别的写法' },
  emptyHint: {
    en: 'Say what should be better. Reins tries variants on your cases and shows the best ten. You pick.',
    zh: '说出想改进什么，Reins 会用测试用例试出最好的十个变体，由你来选。',
  },
  make: { en: 'Make variants', zh: '生成变体' },
  makeHint: (revision: number) => ({
    en: `From saved revision ${revision}. Nothing changes until you pick one.`,
    zh: `基于已保存的修订 ${revision}。在你选用之前，不会改动任何内容。`,
  }),
  goal: { en: 'Goal', zh: '目标' },
  goalExample: { en: 'Shorter replies that give the answer first', zh: '例如：回复更简短，先给结论' },
  focus: { en: 'What counts most', zh: '最看重' },
  count: { en: 'How many', zh: '最多生成' },
  plan: (variants: number, rewrites: number) => ({
    en: rewrites ? `${variants}, of which a model rewrites ${rewrites}` : `${variants}`,
    zh: rewrites ? `${variants} 个，其中 ${rewrites} 个由模型改写` : `${variants} 个`,
  }),
  split: (screening: number, held: number) => ({
    en: `${screening} to screen, ${held} held back to score`,
    zh: `${screening} 个用于初筛，${held} 个留作最终评分`,
  }),
  practice: {
    en: 'The practice model only repeats examples and ignores instructions, so most variants will score the same. Connect a real model to compare them.',
    zh: '练习模型只会照搬示例、不理会指令，所以多数变体的得分会相同。接入真实模型才能比较。',
  },
  earlier: { en: 'Search', zh: '生成记录' },
  running: (done: number, total: number) => ({
    en: `${done} of about ${total} replies tried. You can leave this page.`,
    zh: `已测试 ${done} / 约 ${total} 条回复。可以离开此页面，测试会继续。`,
  }),
  cancelled: { en: 'This search was cancelled.', zh: '这次生成已取消。' },
  method: (screened: number, screening: number, held: number) => ({
    en: `${plural(screened, 'variant')} screened on up to ${plural(screening, 'case')}. The figures are from ${held} other cases, which the screening never saw.`,
    zh: `用最多 ${screening} 个用例初筛了 ${screened} 个变体。下面的数字来自初筛没用过的另外 ${held} 个用例。`,
  }),
  failedRewrites: (count: number) => ({
    en: `${plural(count, 'variant')} could not be written.`,
    zh: `有 ${count} 个变体没能生成。`,
  }),
  couldNotRun: (count: number) => ({
    en: `${plural(count, 'call')} failed during the scoring, and counted as failures.`,
    zh: `评分时有 ${count} 次调用失败，已按不通过计算。`,
  }),
  noClearGain: {
    en: 'No variant passes more cases than chance would explain. Read the replies before you pick one.',
    zh: '没有哪个变体的通过率提升能排除偶然。选用之前请先看看回复。',
  },
  variant: { en: 'Variant', zh: '变体' },
  numbered: (number: number) => ({ en: `Variant ${number}`, zh: `变体 ${number}` }),
  was: (value: string) => ({ en: `was ${value}`, zh: `原为 ${value}` }),
  accuracy: { en: 'Accuracy', zh: '准确率' },
  safety: { en: 'Safety', zh: '安全' },
  compliance: { en: 'Compliance', zh: '合规' },
  length: { en: 'Length', zh: '字数' },
  meanings: {
    en: 'Accuracy: cases passed. Safety: no prohibited word, personal data or refused action. Compliance: the output contract, the emoji rule and no repeats, before guards. Length: characters in a reply.',
    zh: '准确率：用例通过的比例。安全：没有违禁词、个人信息或被拒的动作。合规：防护前就符合输出约定和表情规则，且不重复。字数：每条回复的平均字数。',
  },
  byTopic: { en: 'Gains and losses by topic', zh: '各主题的得失' },
  noTopic: { en: 'No topic', zh: '未分主题' },
  topicHint: {
    en: 'Add a "topic" column to the cases to see each topic apart.',
    zh: '在测试用例中加一列“主题”，就能分主题查看。',
  },
  ofCases: (count: number) => ({ en: plural(count, 'case'), zh: `${count} 个用例` }),
  better: { en: 'Better', zh: '变好' },
  worse: { en: 'Worse', zh: '变差' },
  unchanged: { en: 'No change', zh: '没有变化' },
  clearly: { en: 'Clear gain', zh: '明显提升' },
  changes: { en: 'What it changes', zh: '改动内容' },
  replies: { en: 'Replies, before and after', zh: '回复前后对比' },
  pick: { en: 'Save as a draft', zh: '选用并存为草稿' },
  pickHint: {
    en: 'It becomes a new revision. Customers meet it only after a release.',
    zh: '会保存为新的修订，发布之后客户才会看到。',
  },
  picked: (revision: number) => ({ en: `Saved as revision ${revision}`, zh: `已存为修订 ${revision}` }),
});
