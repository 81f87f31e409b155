import { defineMessages, plural } from '../i18n';

export const messages = defineMessages({
  title: { en: 'Sandbox report', zh: '沙盒测试报告' },
  notRun: {
    en: 'The new and the live version answer the same questions, without any customer seeing it.',
    zh: '让新版本和线上版本回答同样的问题，客户不会看到。',
  },
  run: { en: 'Run', zh: '开始测试' },
  runAgain: { en: 'Run again', zh: '重新测试' },
  voids: { en: 'A new report voids the signatures.', zh: '新的报告会使已有签字失效。' },
  smoke: (count: number) => ({
    en: `A smoke test of ${plural(count, 'question')}: it shows that the prompt answers, not that it answers well. Add cases to test that.`,
    zh: `这是 ${count} 个问题的冒烟测试：只能说明提示词能正常回答，不能说明回答得好。添加测试用例才能检验效果。`,
  }),
  cases: (count: number) => ({ en: plural(count, 'case'), zh: `${count} 个测试用例` }),
  clean: { en: 'No regression detected', zh: '未发现效果变差' },
  regression: (worse: number, better: number) => ({
    en: `Regression: ${worse} got worse and ${better} got better`,
    zh: `效果变差：${worse} 个变差，${better} 个变好`,
  }),
  rejected: { en: 'A provider refuses a model or one of its settings', zh: '模型服务不接受某个模型或其设置' },
  nothing_ran: { en: 'No question could run', zh: '所有问题都没能运行' },
  passed: { en: 'Passed', zh: '通过' },
  couldNotRun: { en: 'Could not run', zh: '未能运行' },
  emoji: { en: 'With emoji, before guards', zh: '带表情（防护前）' },
  latency: { en: 'Mean time', zh: '平均用时' },
  onLive: (value: string) => ({ en: `live: ${value}`, zh: `线上：${value}` }),
  live: { en: 'Live', zh: '线上' },
  candidate: { en: 'This release', zh: '本次发布' },
  expected: { en: 'Expected', zh: '期望' },
  worse: { en: 'Worse', zh: '变差' },
  better: { en: 'Better', zh: '变好' },
  showAll: (count: number) => ({ en: `Show ${count} more`, zh: `再显示 ${count} 个` }),
});
