import { defineMessages } from '../i18n';

export const auditMessages = defineMessages({
  title: { en: 'Audit log', zh: '审计日志' },
  intro: { en: 'Every change: who made it, when and why.', zh: '每一次改动：谁做的、什么时候、为什么。' },
  what: { en: 'What happened', zh: '事件' },
  who: { en: 'Who', zh: '操作人' },
  everyone: { en: 'Everyone', zh: '所有人' },
  everything: { en: 'Everything', zh: '所有事件' },
  withKey: { en: 'with a key', zh: '通过密钥' },
  entry: (sequence: number) => ({ en: `Entry ${sequence}`, zh: `第 ${sequence} 条记录` }),
  details: { en: 'As recorded', zh: '原始记录' },
  before: { en: 'Before', zh: '改动前' },
  after: { en: 'After', zh: '改动后' },
  hash: { en: 'Chain hash', zh: '链式校验值' },
  sameSubject: { en: 'Show its whole history', zh: '查看它的全部记录' },
  from: { en: 'From', zh: '开始日期' },
  to: { en: 'To', zh: '结束日期' },
  forExcel: { en: 'CSV, for Excel', zh: 'CSV（可用 Excel 打开）' },
  verify: { en: 'Verify', zh: '校验' },
  intact: (count: number) => ({ en: `All ${count} entries are intact`, zh: `全部 ${count} 条记录完好` }),
  broken: (sequence: number) => ({
    en: `Entry ${sequence} was altered or removed`,
    zh: `第 ${sequence} 条记录被篡改或删除`,
  }),
  keepHead: {
    en: 'Keep this value outside Reins. With it, a later check also proves that the log was not cut short or rewritten.',
    zh: '请把下面的校验值保存在 Reins 之外。日后凭它还能证明日志没有被截断或整体重写。',
  },
  known: { en: 'Check against a value that you kept', zh: '用之前保存的校验值核对' },
  check: { en: 'Check', zh: '核对' },
  holds: { en: 'The log still holds everything up to that value', zh: '该校验值之前的记录全部都在' },
  lacks: {
    en: 'That value is not in the log. Unless it is mistyped, the log was cut short or rewritten.',
    zh: '日志中没有这个校验值。如果没有输错，说明日志被截断或重写过。',
  },
  oneSubject: { en: 'One item only', zh: '仅看这一项' },
});

export const auditTopicNames = defineMessages({
  release: { en: 'Releases', zh: '发布' },
  prompt: { en: 'Prompts', zh: '提示词' },
  corpus: { en: 'Corpora', zh: '语料' },
  ratio: { en: 'Ratios', zh: '比率' },
  member: { en: 'Members', zh: '成员' },
  key: { en: 'Keys', zh: '密钥' },
  provider: { en: 'Providers', zh: '模型服务' },
  environment: { en: 'Environments', zh: '环境' },
  motion: { en: 'Motions', zh: '议案' },
  meeting: { en: 'Meetings', zh: '会议' },
  privacy: { en: 'Privacy', zh: '隐私' },
  action: { en: 'Actions', zh: '动作' },
});
