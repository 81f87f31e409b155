import { defineMessages } from '../i18n';

export const messages = defineMessages({
  webhooks: { en: 'Webhooks', zh: 'Webhook' },
  intro: {
    en: 'The addresses that actions, lookups and plugins may call. Prompts name them, and every call is signed.',
    zh: '动作、信息查询和插件可以调用的地址。提示词只引用名称，每次调用都带有签名。',
  },
  add: { en: 'Add a webhook', zh: '添加 Webhook' },
  edit: (id: string) => ({ en: `Edit ${id}`, zh: `编辑 ${id}` }),
  none: { en: 'No webhooks yet', zh: '还没有 Webhook' },
  noneHint: {
    en: 'Add one so that an action can reach your order system or CRM.',
    zh: '添加后，动作就能调用你的订单系统或 CRM。',
  },
  nameHint: { en: 'What prompts call it.', zh: '提示词用这个名称引用它。' },
  taken: { en: 'A webhook has this name already.', zh: '已有同名的 Webhook。' },
  address: { en: 'Address', zh: '网址' },
  alsoGets: { en: 'Also receives', zh: '另外接收' },
  alerts: { en: 'Alerts', zh: '告警' },
  alertsHint: { en: 'One message when an incident begins, and one when it ends.', zh: '异常发生和恢复时各通知一次。' },
  releases: { en: 'Releases', zh: '发布动态' },
  releasesHint: { en: 'Requests to review, canaries, promotions and rollbacks.', zh: '评审请求、灰度、全量和回滚。' },
  reports: { en: 'Weekly report', zh: '健康周报' },
  reportsHint: { en: 'The three prompts that most need work.', zh: '最需要改进的三个提示词。' },
  inbox: { en: 'Inbox notices', zh: '收件箱通知' },
  inboxHint: {
    en: "When something needs a person. They hold no customer's words.",
    zh: '有事项需要人工处理时通知，不含客户的消息内容。',
  },
  replies: { en: 'Approved replies', zh: '已审回复' },
  repliesHint: {
    en: 'Reviewed replies, for your app to pass to the customer.',
    zh: '审核通过的回复，由你的应用转发给客户。',
  },
  rotate: { en: 'Replace the signing secret', zh: '更换签名密钥' },
  rotateHint: { en: 'The old one stops working at once.', zh: '旧密钥会立即失效。' },
  secretTitle: { en: 'Copy the signing secret now', zh: '请立即复制签名密钥' },
  secretHint: {
    en: 'It is shown only once. Your endpoint checks each call with it, using any Standard Webhooks library.',
    zh: '密钥只显示这一次。接收端可以用任意 Standard Webhooks 库配合它验证每次调用。',
  },
  test: { en: 'Test', zh: '测试' },
  answered: (id: string, time: string) => ({ en: `${id} answered in ${time}`, zh: `${id} 响应正常，用时 ${time}` }),
  removeTitle: (id: string) => ({ en: `Remove ${id}?`, zh: `要移除 ${id} 吗？` }),
  removeHint: {
    en: 'Live actions that name it will fail and go to the inbox.',
    zh: '线上仍在引用它的动作会执行失败，并进入收件箱。',
  },
});
