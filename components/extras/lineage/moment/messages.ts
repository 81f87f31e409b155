import { defineMessages } from '@/components/i18n';

export const momentMessages = defineMessages({
  time: { en: 'Time', zh: '时间' },
  now: { en: 'Now', zh: '现在' },
  reply: { en: "Or paste a reply's request id", zh: '或粘贴某条回复的请求 ID' },
  choose: { en: 'What was live, why, and who agreed?', zh: '当时线上是什么？为什么？谁同意的？' },
  chooseHint: {
    en: 'Choose a prompt and a time, or a reply. For a row, open it in its corpus.',
    zh: '选择提示词和时间，或某一条回复。要查某一行语料，请在语料表格中打开该行。',
  },
  nothingThen: { en: 'Nothing was live at that time', zh: '当时没有线上版本' },
  timeline: { en: 'What has served, in order', zh: '历次线上版本' },
  share: (percent: number) => ({ en: `${percent}% of users`, zh: `${percent}% 的用户` }),
  servedReply: { en: 'Served this reply', zh: '这条回复来自它' },
  untilNow: { en: 'now', zh: '现在' },
  bundle: { en: 'The bundle', zh: '版本包' },
  openedBy: (name: string) => ({ en: `Opened by ${name}`, zh: `由 ${name} 发起` }),
  report: { en: 'Sandbox report', zh: '沙盒测试报告' },
  noReport: { en: 'It was released without a sandbox run.', zh: '这次发布没有做沙盒测试。' },
  rowServed: { en: 'Where it was served', zh: '在哪里上线过' },
  neverServed: { en: 'No customer has met this row.', zh: '这一行还没有上线过。' },
  earlierWording: (revision: number) => ({ en: `As in revision ${revision}`, zh: `修订 ${revision} 时的内容` }),
  shownIn: { en: 'Replies that drew on it', zh: '用到它的回复' },
  noTurns: { en: 'None among the turns searched.', zh: '查找过的对话轮次中没有。' },
  further: { en: 'Look further back', zh: '继续往前找' },
});
