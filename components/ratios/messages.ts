import { defineMessages, plural } from '../i18n';

export const messages = defineMessages({
  title: { en: 'Ratios', zh: '比率' },
  description: {
    en: 'How replies behave, before and after the guards. Choose a point to read the turns behind it.',
    zh: '回复的行为表现，防护前后都有统计。点击图上的点，可查看对应的对话轮次。',
  },
  live: { en: 'Live', zh: '线上' },
  canary: { en: 'Canary', zh: '灰度' },
  rolled_back: { en: 'Rolled back', zh: '已回滚' },
  beforeGuards: { en: 'Before guards', zh: '防护前' },
  wasBefore: (value: string) => ({ en: `${value} before guards`, zh: `防护前 ${value}` }),
  perSecond: (value: string) => ({ en: `${value}/s`, zh: `${value} 次/秒` }),
  turnCount: (count: number) => ({ en: plural(count, 'turn'), zh: `${count.toLocaleString('zh')} 轮` }),
  turns: { en: 'Turns', zh: '轮次' },
  release: { en: 'Release', zh: '发布' },
  bundle: { en: 'Bundle', zh: '版本包' },
  byBundle: { en: 'By bundle', zh: '按版本包' },
  notMeasured: { en: 'Not measured', zh: '未统计' },
  nothingToMeasure: (names: string) => ({
    en: `Nothing to measure in this period: ${names}.`,
    zh: `这段时间没有可统计的内容：${names}。`,
  }),
  noTraffic: { en: 'No turns in this period', zh: '这段时间没有对话' },
  noTrafficHint: {
    en: 'Charts appear as soon as your app sends its first message.',
    zh: '应用发来第一条消息后，图表就会出现。',
  },
  connect: { en: 'Connect your app', zh: '接入应用' },
  anonymous: (share: string) => ({
    en: `${share} of turns name neither a user nor a conversation`,
    zh: `${share} 的轮次既没有用户，也没有会话`,
  }),
  anonymousHint: {
    en: 'They never join a canary, get no emoji where a prompt limits them, and no once-only action. Send "user" with each request.',
    zh: '这些请求不会进入灰度，在限制表情的提示词下不带表情，也不能执行只限一次的动作。请在每个请求中带上 "user"。',
  },
  allPrompts: { en: 'All prompts', zh: '全部提示词' },
  allEnvironments: { en: 'All environments', zh: '全部环境' },
  period: { en: 'Period', zh: '时间范围' },
  hour: { en: '1 h', zh: '1 小时' },
  day: { en: '24 h', zh: '24 小时' },
  week: { en: '7 d', zh: '7 天' },
  month: { en: '30 d', zh: '30 天' },
});
