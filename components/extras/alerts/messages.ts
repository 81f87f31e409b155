import { defineMessages } from '@/components/i18n';

export const alertMessages = defineMessages({
  alerts: { en: 'Alerts', zh: '告警' },
  intro: {
    en: 'What changed for the worse, and which prompts most need work.',
    zh: '哪里出了异常，哪些提示词最需要改进。',
  },
  settings: { en: 'Rules and receivers', zh: '规则与接收方' },
  settingsIntro: {
    en: 'Reins checks every ten seconds, and sends one notification when an incident begins and one when it ends.',
    zh: 'Reins 每十秒检查一次，告警开始和结束时各通知一次。',
  },
  checkNow: { en: 'Check now', zh: '立即检查' },
  checked: (n: number) => ({
    en: n ? `Checked. Firing: ${n}` : 'Checked. Nothing is firing.',
    zh: n ? `已检查，${n} 条告警未恢复` : '已检查，没有异常',
  }),
  began: { en: 'Began', zh: '开始时间' },
  none: { en: 'No alerts so far', zh: '至今没有告警' },
  noneHint: { en: 'Every prompt is watched, with nothing to set up.', zh: '每个提示词都在监控中，无需额外设置。' },

  report: { en: 'Weekly report', zh: '健康周报' },
  week: (n: number) => ({
    en: ['Last 7 days', 'Last week'][n] ?? `${n} weeks ago`,
    zh: ['最近 7 天', '上周'][n] ?? `${n} 周前`,
  }),
  weekOf: (monday: string) => ({ en: `Week of ${monday}`, zh: `${monday} 所在的一周` }),
  withoutStaging: { en: 'Staging is left out', zh: '不含预发环境' },
  print: { en: 'Print', zh: '打印' },
  turnCount: (n: string) => ({ en: `${n} turns`, zh: `${n} 个轮次` }),
  mostInNeed: { en: 'Most in need of work', zh: '最需要改进' },
  findCause: { en: 'Find the cause', zh: '排查原因' },
  healthy: { en: 'No prompt stands out as needing work', zh: '没有明显需要改进的提示词' },
  reportHint: {
    en: "It goes out on Mondays, to the report's receivers and the owners of these prompts.",
    zh: '周报每周一发给订阅的接收方，以及上榜提示词的负责人。',
  },

  ownRatios: { en: 'Your own ratios', zh: '自定义比率' },
  ownRatiosHint: {
    en: 'Over all prompts. The largest move comes first.',
    zh: '按全部提示词合计，变化最大的排在前面。',
  },
  ownRatio: { en: 'Ratio', zh: '比率' },
  weekBefore: { en: 'The week before', zh: '前一周' },
  thisWeek: { en: 'This week', zh: '本周' },
  samples: { en: 'Measured', zh: '样本数' },
  better: { en: 'Better', zh: '变好' },
  worse: { en: 'Worse', zh: '变差' },
  whatChanged: { en: 'What changed', zh: '回复有什么变化' },
  whatChangedHint: {
    en: "The busiest prompts' replies, against the week before.",
    zh: '流量最大的几个提示词，与前一周的回复对比。',
  },
  comparing: { en: 'Comparing the two weeks…', zh: '正在对比两周的回复…' },
  noChanges: { en: 'No change was found', zh: '没有发现变化' },
  noChangesHint: {
    en: 'A prompt is compared once it has had enough turns in both weeks.',
    zh: '两周都有足够轮次的提示词才会参与对比。',
  },
  seeReplies: { en: 'See the replies', zh: '查看回复' },

  receivers: { en: 'Receivers', zh: '接收方' },
  rules: { en: 'Built-in rules', zh: '内置规则' },
  rulesHint: {
    en: 'Each needs enough turns to rule out chance. "Usual" is the past day, before the guards.',
    zh: '每条规则都需要足够的样本来排除偶然。“平时”指过去一天、防护处理前的数值。',
  },
  ownRules: { en: 'Rules of your own ratios', zh: '自定义比率的规则' },
  ownRulesHint: {
    en: 'Each is watched from the moment it is defined, against its own past.',
    zh: '定义之后即开始监控，与它自己平时的水平对比。',
  },
  thresholdOf: (rule: string) => ({ en: `Threshold: ${rule}`, zh: `阈值：${rule}` }),
  points: { en: 'points', zh: '个百分点' },
  seconds: { en: 'seconds', zh: '秒' },
  outbox: { en: 'Latest notifications', zh: '最近发出的通知' },
  notification: { en: 'Notification', zh: '通知' },
  receiver: { en: 'Receiver', zh: '接收方' },
  waiting: { en: 'Sending', zh: '发送中' },
  sent: { en: 'Sent', zh: '已发送' },
  failed: { en: 'Failed', zh: '失败' },
  resend: { en: 'Send again', zh: '重新发送' },
});
