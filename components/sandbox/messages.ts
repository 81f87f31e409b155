import { defineMessages, plural } from '../i18n';

export const sandboxMessages = defineMessages({
  title: { en: 'Sandbox report', zh: '沙盒测试报告' },
  notRun: {
    en: 'The new and the live version answer the same questions, without any customer seeing it.',
    zh: '让新版本和线上版本回答同样的问题，客户不会看到。',
  },
  run: { en: 'Run', zh: '开始测试' },
  runWith: { en: 'Options', zh: '测试选项' },
  runAgain: { en: 'Run again', zh: '重新测试' },
  voids: { en: 'A new report voids the signatures.', zh: '新的报告会使已有签字失效。' },
  resume: { en: 'Resume', zh: '继续测试' },
  running: (done: number, total: number) => ({
    en: `${done} of ${total} answered. You can leave this page.`,
    zh: `已回答 ${done} / ${total}。可以离开此页面，测试会继续。`,
  }),
  cancelled: (done: number, total: number) => ({
    en: `Cancelled after ${done} of ${total}. Those answers are kept.`,
    zh: `已在 ${done} / ${total} 时取消，已有的回答会保留。`,
  }),
  sample: { en: 'Recent real conversations', zh: '近期真实会话' },
  concurrency: { en: 'Calls at once', zh: '同时调用数' },
  concurrencyHint: { en: 'Lower it if the provider limits your rate.', zh: '如果模型服务限流，请调低。' },
  useJudge: { en: 'Let a model look for unsupported claims', zh: '让模型检查无依据的说法' },
  reuse: { en: "Reuse live's answers from the last week", zh: '沿用线上版本最近一周的测试回答' },
  size: (cases: number, conversations: number) => ({
    en: `${plural(cases, 'case')} and ${plural(conversations, 'real conversation')}`,
    zh: `${cases} 个测试用例、${conversations} 个真实会话`,
  }),
  questions: { en: 'Questions', zh: '问题' },
  smokeOnly: { en: 'A smoke test: there are no cases and no traffic', zh: '冒烟测试：还没有测试用例和真实会话' },
  skipped: (count: number) => ({
    en: `${plural(count, 'more case')} will not fit in one run.`,
    zh: `另有 ${count} 个用例超出单次上限，不会运行。`,
  }),
  calls: { en: 'Model calls', zh: '模型调用' },
  callsAndTokens: (calls: string, tokens: string) => ({
    en: `${calls}, about ${tokens} tokens`,
    zh: `${calls} 次，约 ${tokens} token`,
  }),
  reused: (count: number) => ({
    en: `${count} of live's answers reused`,
    zh: `沿用线上版本的 ${count} 个回答`,
  }),
  cost: { en: 'Estimated cost', zh: '预计费用' },
  spent: (cost: string) => ({ en: `cost ${cost}`, zh: `费用 ${cost}` }),
  noPrice: { en: 'Unknown: set prices under Settings, Providers', zh: '未知：请在“设置 > 模型服务”中填写价格' },

  smoke: (count: number) => ({
    en: `A smoke test of ${plural(count, 'question')}: it shows that the prompt answers, not that it answers well. Add cases to test that.`,
    zh: `这是 ${count} 个问题的冒烟测试：只能说明提示词能正常回答，不能说明回答得好。添加测试用例才能检验效果。`,
  }),
  summary: (size: string, worse: number, better: number) => ({
    en: `Of ${size}, ${worse} got worse and ${better} got better.`,
    zh: `共 ${size}：${worse} 个变差，${better} 个变好。`,
  }),
  firstSummary: (passed: number, cases: number) => ({
    en: `${passed} of ${plural(cases, 'case')} passed. Nothing is live to compare with.`,
    zh: `${cases} 个测试用例中通过 ${passed} 个。目前没有线上版本可供对比。`,
  }),
  clean: { en: 'No regression detected', zh: '未发现效果变差' },
  regression: { en: 'Regression: more got worse than chance explains', zh: '效果变差，且不像是偶然' },
  uncompared: { en: 'Nothing live to compare with', zh: '没有线上版本可供对比' },
  failing: { en: 'Half of the cases or more did not pass', zh: '至少一半的用例没有通过' },
  broken: (count: number, times: number) => ({
    en: `Asked ${times} times, ${count} did worse than live every time.`,
    zh: `其中 ${count} 个问了 ${times} 次，每次都比线上差。`,
  }),
  notEveryTime: { en: 'Asked again, none was worse every time.', zh: '重新提问后，没有哪个每次都变差。' },
  notPassed: (count: number, cases: number) => ({
    en: `${count} of ${plural(cases, 'case')} did not pass`,
    zh: `${cases} 个测试用例中有 ${count} 个未通过`,
  }),
  rejected: { en: 'A provider refuses a model or one of its settings', zh: '模型服务不接受某个模型或其设置' },
  nothing_ran: { en: 'No question could run', zh: '所有问题都没能运行' },
  modelNotes: { en: 'About the models', zh: '关于所用的模型' },
  risks: { en: 'High risk: read before signing', zh: '高风险提示，签字前请留意' },

  candidate: { en: 'This release', zh: '本次发布' },
  change: { en: 'Change, and its likely range', zh: '变化及可能范围' },
  range: { en: 'Likely range', zh: '可能范围' },
  points: (value: string) => ({ en: `${value} pts`, zh: `${value} 个百分点` }),
  worse: { en: 'Worse', zh: '变差' },
  better: { en: 'Better', zh: '变好' },
  different: { en: 'Different', zh: '有变化' },
  own: { en: 'your own', zh: '自定义' },
  notMeasured: { en: 'Not measured', zh: '未测量' },
  measuresNote: {
    en: 'Ranges are 95% intervals: one that crosses zero may be chance. Drift is the distance from reference replies, from 0 to 1. Behaviour is counted before guards.',
    zh: '可能范围是 95% 置信区间，跨过 0 就可能只是偶然。偏离度是回复与参考回复的差距（0 到 1）。表情、重复等按防护前统计。',
  },
  judgedBy: (model: string, count: number) => ({
    en: `Claims and quality are the opinion of ${model}, on ${plural(count, 'question')}.`,
    zh: `无依据的说法和质量评分是 ${model} 对 ${count} 个问题的判断。`,
  }),
  noJudge: {
    en: 'The practice model cannot judge claims or quality.',
    zh: '练习模型无法评判回复是否有依据及其质量。',
  },

  blind: { en: 'What this run cannot detect', zh: '这次测试发现不了什么' },
  reach: (cases: number, share: string) => ({
    en: `With ${plural(cases, 'case')} that live passes, a case that breaks every time is flagged. A fault that comes and goes may well go unnoticed if it hits fewer than ${share} of them.`,
    zh: `线上版本能通过的用例有 ${cases} 个。每次都出错的用例会被标记；时有时无的问题如果只影响其中不到 ${share}，很可能发现不了。`,
  }),
  noReach: {
    en: 'With fewer than 5 cases that live passes, a fault that comes and goes cannot be told from chance.',
    zh: '线上版本能通过的用例不足 5 个，时有时无的问题无法与偶然区分。',
  },
  beyond: {
    en: 'Real conversations have no right answer, so only their behaviour is compared. Nothing here shows how customers will react.',
    zh: '真实会话没有标准答案，只能比较回复的表现。客户的实际反应，这里也看不出来。',
  },
  ifBroken: (share: string) => ({ en: `If it hits ${share}`, zh: `如果影响 ${share}` }),
  caught: (chance: string) => ({ en: `${chance} chance to catch`, zh: `发现概率 ${chance}` }),

  differ: { en: 'The replies that differ most', zh: '差别最大的回复' },
  replies: { en: 'Replies', zh: '回复' },
  row: (row: number) => ({ en: `Case ${row}`, zh: `用例 ${row}` }),
  real: { en: 'Real conversation', zh: '真实会话' },
  casesOnly: {
    en: "Only cases are quoted. Customers' words stay out of a record.",
    zh: '只引用测试用例，客户原话不写入存档。',
  },
  hidden: {
    en: "Real conversations are hidden: your role cannot read customers' words.",
    zh: '你的角色不能查看客户原话，真实会话已隐藏。',
  },
  user: { en: 'Customer: ', zh: '客户：' },
  assistant: { en: 'Bot: ', zh: '机器人：' },
  expected: { en: 'Expected: ', zh: '期望：' },
  unsupported: { en: 'Unsupported claim: ', zh: '无依据的说法：' },
  sameReply: { en: 'Both versions', zh: '两个版本相同' },

  tryOwn: { en: 'Try your own', zh: '自己问问看' },
  tryTitle: { en: 'Try your own questions', zh: '用自己的问题试一试' },
  tryHint: { en: 'No customer sees this, and no action really runs.', zh: '客户看不到这些对话，动作也不会真正执行。' },
  print: { en: 'Print', zh: '打印' },
  printTitle: (prompt: string, number: number) => ({
    en: `Sign-off report: ${prompt} #${number}`,
    zh: `签字报告：${prompt} #${number}`,
  }),
  signedBy: (name: string) => ({ en: `Signed by ${name}`, zh: `${name} 签字` }),
  openedBy: { en: 'Opened by', zh: '发起人' },
  note: { en: 'Note', zh: '说明' },
  digest: { en: 'Signatures cover', zh: '签字对应的摘要' },

  discussion: { en: 'Comments', zh: '评审意见' },
  write: { en: 'Write a comment, or say what should change', zh: '写下意见，或说明需要修改什么' },
  comment: { en: 'Comment', zh: '发表意见' },
  askChanges: { en: 'Ask for changes', zh: '要求修改' },
  askHint: {
    en: 'The release cannot start until you take this back or sign.',
    zh: '在你撤销要求或签字之前，此发布不能开始。',
  },
  asked: { en: 'Asks for changes', zh: '要求修改' },
  settled: { en: 'Request taken back', zh: '修改要求已撤销' },
  takeBack: { en: 'Take back', zh: '撤销' },
});
