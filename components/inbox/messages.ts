import { defineMessages, plural } from '../i18n';

export const inboxMessages = defineMessages({
  inbox: { en: 'Inbox', zh: '收件箱' },
  intro: { en: 'What the bot may not decide alone.', zh: '机器人不能独自决定的事项，由你来处理。' },
  replies: { en: 'Replies', zh: '回复' },
  history: { en: 'History', zh: '历史记录' },
  noActions: { en: 'No action needs you', zh: '没有需要处理的动作' },
  noActionsHint: {
    en: 'Actions wait here when they need confirming, have failed, or may not have gone through.',
    zh: '需要确认、执行失败或结果不明的动作会出现在这里。',
  },
  noReplies: { en: 'No reply needs review', zh: '没有待审的回复' },
  noRepliesHint: {
    en: 'When a prompt asks for review, replies that break its rules wait here instead of reaching the customer.',
    zh: '提示词设置了人工审核后，不符合要求的回复不会发给客户，而是留在这里。',
  },
  dealtWith: { en: 'No longer waiting. See History.', zh: '已不再等待处理，可在历史记录中查看。' },
  noHistory: { en: 'Nothing has happened yet', zh: '还没有记录' },

  reply: { en: 'Reply', zh: '回复' },
  unnamed: { en: 'Unidentified', zh: '未知客户' },
  decidedBy: { en: 'Dealt with by', zh: '处理人' },
  seeTurn: { en: 'See the turn', zh: '查看对话' },
  yes: { en: 'Yes', zh: '是' },
  no: { en: 'No', zh: '否' },
  tries: (count: number) => ({ en: plural(count, 'try', 'tries'), zh: `共尝试 ${count} 次` }),

  confirm: { en: 'Confirm and run', zh: '确认执行' },
  reject: { en: 'Reject', zh: '拒绝' },
  happened: { en: 'It went through', zh: '已经生效' },
  byHand: { en: 'I did it myself', zh: '已人工完成' },
  retry: { en: 'Run it again', zh: '重新执行' },
  dismiss: { en: 'Give up', zh: '不再处理' },
  unknownHint: {
    en: 'It may already have happened, so Reins will not repeat it. Check in the other system first.',
    zh: '它可能已经生效，所以 Reins 不会自动重试。请先到对应的系统中核实。',
  },
  retryTitle: { en: 'Run it again?', zh: '要重新执行吗？' },
  retryHint: {
    en: 'If it did go through, it will happen twice. Steps that are done are not repeated.',
    zh: '如果上次其实已经生效，就会执行两次。已完成的步骤不会重复。',
  },

  heldReply: { en: 'The reply, not yet sent', zh: '尚未发出的回复' },
  send: { en: 'Send to the customer', zh: '发给客户' },
  markSent: { en: 'I have sent it', zh: '我已发给客户' },
  discard: { en: 'Discard', zh: '弃用' },
  partlySent: (webhooks: string) => ({
    en: `Sent, but not accepted by ${webhooks}`,
    zh: `已发送，但 ${webhooks} 未接收`,
  }),
  partlySentHint: {
    en: 'Another webhook has it, so it cannot be changed or taken back. Sending again goes only to those that lack it.',
    zh: '其他 Webhook 已经接收，因此不能再修改或撤回。补发只会发给未接收的 Webhook。',
  },
  sendAgain: { en: 'Send again', zh: '补发' },
  leave: { en: 'Leave it', zh: '不再补发' },
  noChannel: {
    en: 'No webhook takes approved replies, so copy the reply and send it yourself. An admin can add one in Settings.',
    zh: '还没有接收已审回复的 Webhook，请复制回复后自行发给客户。管理员可以在设置中添加。',
  },

  alert_at: (action: string, count: number) => ({
    en: `${action} was requested ${plural(count, 'time')} in 24 hours`,
    zh: `${action} 在 24 小时内已发起 ${count} 次`,
  }),
  total_limit: (action: string, count: number) => ({
    en: `${action} reached its daily cap of ${count}, and requests were refused`,
    zh: `${action} 达到每日上限 ${count} 次，后续请求已被拒绝`,
  }),
  contract: (prompt: string) => ({
    en: `A reply of ${prompt} broke its output contract`,
    zh: `${prompt} 有回复不符合输出要求`,
  }),
  acknowledge: { en: 'Got it', zh: '知道了' },
});

export const stateNames = defineMessages({
  handed: { en: 'Handed to your app', zh: '已交给应用' },
  waiting: { en: 'Needs a decision', zh: '待确认' },
  running: { en: 'Running', zh: '执行中' },
  done: { en: 'Done', zh: '已完成' },
  failed: { en: 'Failed', zh: '执行失败' },
  unknown: { en: 'Outcome unknown', zh: '结果不明' },
  rejected: { en: 'Rejected', zh: '已拒绝' },
  dismissed: { en: 'Given up', zh: '已放弃' },
  released: { en: 'Never sent', zh: '未发出' },
  sent: { en: 'Sent', zh: '已发送' },
  discarded: { en: 'Discarded', zh: '已弃用' },
});
