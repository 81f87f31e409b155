import { defineMessages } from '../i18n';

export const planMessages = defineMessages({
  plan: { en: 'Rollout plan', zh: '发布方案' },
  change: { en: 'Change', zh: '更改' },
  voids: {
    en: 'Signatures cover the plan, so changing it voids them.',
    zh: '签字包含发布方案，更改方案会使已有签字失效。',
  },
  standard: { en: 'Standard', zh: '标准' },
  gradual: { en: 'Gradual', zh: '渐进' },
  quiet: { en: 'Quiet', zh: '低流量' },
  watch: { en: 'Timed watch', zh: '限时观察' },
  ab: { en: 'A/B test', zh: 'A/B 测试' },
  direct: { en: 'Straight to live', zh: '直接上线' },
  stepsHint: (steps: string, every: string) => ({
    en: `${steps}, at least ${every} each. It moves on when the evidence says that it is safe.`,
    zh: `${steps}，每步至少 ${every}。有证据表明安全才会继续。`,
  }),
  quietHint: {
    en: 'Half of customers, until the evidence says that it is safe. It allows twice the usual margins.',
    zh: '覆盖一半客户，直到有证据表明安全。容许范围是标准方案的两倍。',
  },
  watchHint: (percent: number, duration: string) => ({
    en: `${percent}% of customers for ${duration}. It rolls back on harm, and goes live as “no harm seen”, which is not proof. With nothing to compare, or in doubt, a person decides.`,
    zh: `覆盖 ${percent}% 的客户，观察 ${duration}。发现问题就回滚；未见异常则全量（这不等于证明没有问题）；无从对比或存疑时由人工决定。`,
  }),
  abHint: (percent: number) => ({
    en: `${percent}% of customers, until a person picks the winner. It still rolls back on harm.`,
    zh: `固定覆盖 ${percent}% 的客户，由人选出胜者。发现问题仍会自动回滚。`,
  }),
  directHint: { en: 'All customers at once, with no canary.', zh: '不经灰度，一次覆盖所有客户。' },
  firstHint: {
    en: 'With nothing live to compare with, it goes to all customers at once.',
    zh: '没有线上内容可供对比，因此一次覆盖所有客户。',
  },
  suggested: { en: 'Suits your traffic', zh: '适合当前流量' },
  likely: (duration: string) => ({ en: `Likely to take ${duration}`, zh: `预计需要 ${duration}` }),
  unlikely: { en: 'Your traffic is too light to finish this', zh: '当前流量不足以完成此方案' },
  traffic: (count: string) => ({
    en: `This prompt meets about ${count} customers an hour.`,
    zh: `此提示词每小时约接待 ${count} 位客户。`,
  }),
  young: (count: string) => ({
    en: `Its traffic began less than an hour ago, with ${count} customers so far, so forecasts are cautious.`,
    zh: `此提示词的流量还不足一小时（至今 ${count} 位客户），因此预估偏保守。`,
  }),
  noTraffic: {
    en: 'No named customer has used this prompt in two days, so a canary can prove nothing yet.',
    zh: '近两天没有可识别的客户使用此提示词，灰度暂时无法证明任何结论。',
  },
  provable: (points: string) => ({
    en: `In two days that can only rule out a rise in errors of more than ${points}.`,
    zh: `按此流量，两天只能排除错误率上升超过 ${points} 的情况。`,
  }),
  split: { en: 'Percent of customers', zh: '客户比例（%）' },
  duration: { en: 'Length', zh: '观察时长' },
  byConversation: { en: 'Split by conversation instead of by user', zh: '按会话而不是按用户分流' },
  byConversationHint: { en: 'For an internal tool with few users.', zh: '适合用户很少的内部工具。' },

  testers: { en: 'Test accounts', zh: '测试账号' },
  testersHint: {
    en: 'These users get this release in the real app now, before any customer. They are left out of the canary’s figures.',
    zh: '这些用户会先于客户在真实应用中用上此发布，且不计入灰度数据。',
  },
  noTesters: { en: 'Try it in your own app before any customer does.', zh: '先于客户，在自己的应用里试用。' },
  userIds: { en: 'User ids, one on each line', zh: '用户 ID，每行一个' },
  userIdsHint: { en: 'As your app sends them. At most 20.', zh: '与应用发送的 ID 一致，最多 20 个。' },
});
