import { defineMessages } from '@/components/i18n';

export const privacyMessages = defineMessages({
  privacy: { en: 'Privacy', zh: '隐私' },
  intro: {
    en: "How long customers' words are kept, and one customer's data on request.",
    zh: '设置对话内容的保留时间，并按客户的要求导出或删除其数据。',
  },
  retention: { en: 'How long data is kept', zh: '保留时间' },
  textDays: { en: "Customers' words, in days", zh: '对话内容（天）' },
  textHint: {
    en: "Turns, conversations, feedback and actions' arguments.",
    zh: '包括对话轮次、会话、反馈和动作参数。',
  },
  figureDays: { en: 'Figures, in days', zh: '统计数据（天）' },
  figureHint: { en: 'What the charts show. It identifies nobody.', zh: '图表所用的数据，不含任何个人信息。' },
  shorten: { en: 'Delete the older data?', zh: '要删除更早的数据吗？' },
  shortenHint: {
    en: 'Whatever is older than the new periods is deleted now, and cannot be brought back.',
    zh: '超过新保留时间的数据会立即删除，且无法恢复。',
  },
  deleteAndSave: { en: 'Delete and save', zh: '删除并保存' },

  customer: { en: "One customer's data", zh: '某位客户的数据' },
  customerHint: {
    en: 'Across all environments, by the id that your app sends.',
    zh: '按应用传来的编号查找，涵盖所有环境。',
  },
  by: { en: 'Find by', zh: '查找方式' },
  user: { en: 'User', zh: '用户' },
  conversation: { en: 'Conversation without a user', zh: '匿名会话' },
  id: { en: 'Id', zh: '编号' },
  find: { en: 'Find', zh: '查找' },
  nothing: (id: string) => ({ en: `Nothing is held about ${id}.`, zh: `没有 ${id} 的任何数据。` }),
  conversations: { en: 'Conversations', zh: '会话' },
  storedReplies: { en: 'Replies kept for retries', zh: '供重试用的回复' },
  heldReplies: { en: 'Replies held for review', zh: '送审的回复' },
  channelMessages: { en: 'WeChat messages', zh: '微信消息' },
  sandboxSamples: { en: 'Sandbox samples', zh: '沙盒测试样本' },
  corpusRows: { en: 'Corpus rows', zh: '语料行' },
  testAccounts: { en: 'As a test account', zh: '作为测试账号' },
  erase: { en: 'Erase', zh: '删除' },
  eraseTitle: (id: string) => ({ en: `Erase ${id} for good?`, zh: `要永久删除 ${id} 的数据吗？` }),
  eraseHint: {
    en: 'This cannot be undone. Corpus versions that hold their rows are withdrawn, and a canary that uses one is rolled back.',
    zh: '此操作无法撤销。含有其语料行的版本会被撤回，正在使用这些版本的灰度会被回滚。',
  },
  erased: (id: string) => ({ en: `${id} is erased`, zh: `已删除 ${id} 的数据` }),
  remains: {
    en: 'Anonymous counts remain. So do your backups, files that people downloaded, and what model providers keep.',
    zh: '匿名的统计数字会保留。你的备份、已下载的文件，以及模型服务方留存的数据不受影响。',
  },
  stillLive: { en: 'Release these prompts again', zh: '请重新发布这些提示词' },
  stillLiveHint: {
    en: 'They already answer without the erased rows, but their corpus version is withdrawn.',
    zh: '线上版本已不再使用被删除的行，但它们的语料版本已被撤回。',
  },
});
