import { defineMessages } from '@/components/i18n';

export const upgradeMessages = defineMessages({
  compare: { en: 'Compare two versions', zh: '对比两个版本' },
  compareHint: {
    en: "Both answer the second one's cases and up to 100 recent real conversations. This calls their models.",
    zh: '两个版本会回答同一批问题：后者的测试用例，以及最多 100 段最近的真实会话。这会调用模型。',
  },
  start: { en: 'Run both', zh: '开始对比' },
  from: { en: 'From', zh: '升级前' },
  to: { en: 'To', zh: '升级后' },
  versions: { en: 'Versions', zh: '版本' },
  by: { en: 'By', zh: '发起人' },
  none: { en: 'No upgrade reports yet', zh: '还没有升级报告' },
  noneHint: {
    en: 'See what any two versions gain and cost, on the same cases and with real customers.',
    zh: '任选两个版本，看看它们在同一批用例上、在真实客户那里各有什么得失。',
  },
  running: { en: 'Running', zh: '进行中' },
  cancelled: { en: 'Stopped', zh: '已停止' },
  stop: { en: 'Stop', zh: '停止' },
  answered: (done: number, total: number) => ({ en: `${done} of ${total} answered`, zh: `已回答 ${done} / ${total}` }),
  gains: { en: 'Gains', zh: '收益' },
  costs: { en: 'Costs', zh: '代价' },
  nothingClear: { en: 'Nothing that stands out from chance.', zh: '没有明显的变化。' },
  onCases: { en: 'On the same cases', zh: '同一批问题' },
  onCasesHint: (total: number, better: number, worse: number) => ({
    en: `Of ${total}, ${better} got better and ${worse} got worse.`,
    zh: `共 ${total} 个问题，${better} 个变好，${worse} 个变差。`,
  }),
  withCustomers: { en: 'With customers', zh: '线上表现' },
  withCustomersHint: (from: string, to: string) => ({
    en: `Over ${from} and ${to} turns. They may have met different customers on different days.`,
    zh: `分别基于 ${from} 和 ${to} 个对话轮次。两者面对的客户和日期可能不同。`,
  }),
  noTraffic: { en: 'Neither has served a customer here.', zh: '两个版本都没有在此环境接待过客户。' },
  changes: { en: 'What changed', zh: '改了什么' },
  added: { en: 'Added', zh: '新增' },
  dropped: { en: 'Dropped', zh: '移除' },
  replies: { en: 'The replies that differ most', zh: '差别最大的回复' },
});
