import { defineMessages, plural } from '../i18n';

const counted = (count: number) => count.toLocaleString('en');

export const behaviourMessages = defineMessages({
  tab: { en: 'What changed', zh: '有何变化' },
  title: { en: 'What changed in the replies', zh: '回复有何变化' },
  about: {
    en: 'How replies differ from the period before, whether or not anything was released.',
    zh: '与上一个时间段相比，回复有何不同。没有发布过也能比较。',
  },
  comparing: { en: 'Comparing replies…', zh: '正在比较回复…' },
  noneFound: { en: 'No change found', zh: '未发现变化' },
  noneFoundHint: {
    en: 'Wording, length and format differ no more than chance explains. A rare change, or one of meaning alone, can go unseen.',
    zh: '措辞、长度和格式的差别都在偶然波动的范围内。很少出现的变化，或者只是意思变了，可能发现不了。',
  },
  tooFew: { en: 'Too few replies to compare', zh: '回复太少，还无法比较' },
  tooFewCustomers: {
    en: 'It takes replies to about 20 customers on each side.',
    zh: '两边各需要约 20 位客户的回复。',
  },
  fewPairs: {
    en: 'With so few questions, only changed figures and a change in most replies can show. Add cases to see more.',
    zh: '问题太少，只能发现数字的变化，以及多数回复都有的变化。添加测试用例可以看得更细。',
  },
  withheld: (count: number) => ({
    en: `${plural(count, 'change')} of wording or figures ${count === 1 ? 'shows' : 'show'} only in real conversations`,
    zh: `有 ${count} 处措辞或数字的变化只出现在真实会话中`,
  }),
  leftOutByRole: {
    en: "Your role cannot read customers' words, so real conversations count here only towards length and format.",
    zh: '你的角色不能查看客户原话，因此真实会话在这里只用于比较长度和格式。',
  },
  leftOutOfRecord: {
    en: 'A report may be passed on, so real conversations count here only towards length and format.',
    zh: '报告可能会被转发，因此真实会话在这里只用于比较长度和格式。',
  },

  candidate: { en: 'This release', zh: '本次发布' },
  characters: (count: number) => ({ en: `${counted(count)} chars`, zh: `${counted(count)} 字符` }),
  hidden: { en: 'A guard hides this from customers', zh: '已被防护拦下，客户看不到' },
  caused: { en: 'Shows only after the guards', zh: '经过防护后才出现' },
  explained: { en: 'In the edits', zh: '与修改一致' },
  unexplained: { en: 'Not in the edits', zh: '修改中没有' },
  inReplies: (count: number) => ({ en: `in ${plural(count, 'reply', 'replies')}`, zh: `见于 ${count} 条回复` }),
  moreFigures: (count: number) => ({ en: `Show ${plural(count, 'more figure')}`, zh: `查看另外 ${count} 处数字` }),
  omitted: (count: number) => ({ en: `${plural(count, 'more figure')} changed.`, zh: `另有 ${count} 处数字也变了。` }),
  moreExamples: { en: 'More examples', zh: '更多例子' },
  fewerExamples: { en: 'Fewer examples', zh: '收起例子' },
  caseRow: (row: number) => ({ en: `Case ${row}`, zh: `用例 ${row}` }),
  real: { en: 'Real conversation', zh: '真实会话' },
  emptyReply: { en: '(empty)', zh: '（空）' },

  inExamples: (count: number, id: string) => ({
    en: `${plural(count, 'example')} in ${id}`,
    zh: `“${id}”的 ${counted(count)} 条示例`,
  }),
  inKnowledge: (count: number, id: string) => ({
    en: `${plural(count, 'knowledge row')} in ${id}`,
    zh: `“${id}”的 ${counted(count)} 条知识`,
  }),
  inPrompt: (count: number, id: string) => ({
    en: `${plural(count, 'line')} of the prompt ${id}`,
    zh: `提示词“${id}”的 ${count} 行`,
  }),
  carriedBy: { en: 'Also said by ', zh: '这句话也见于：' },
  wasCarriedBy: { en: 'Before, also said by ', zh: '此前这句话也见于：' },
  row: (row: number) => ({ en: `Row ${row}`, zh: `第 ${row} 行` }),

  watch: { en: 'Watch as a ratio', zh: '设为比率' },
  watchHint: {
    en: 'Counts it in past and future turns. Later canaries roll back if it gets worse.',
    zh: '统计它在过去和今后的对话中出现的比例。以后的灰度中如果变差，会自动回滚。',
  },
  watchStarted: { en: 'Now a ratio. Past turns are being counted.', zh: '已设为比率，正在统计过去的对话。' },
  watched: { en: 'Watched as a ratio', zh: '已设为比率' },
  seeChart: { en: 'See its chart', zh: '查看图表' },
  cautionTitle: { en: 'Show this phrase to every member?', zh: '要让所有成员看到这句话吗？' },
  personal_data: {
    en: 'It seems to hold a phone, card or identity number, or an email address.',
    zh: '其中似乎含有电话、银行卡号、证件号或邮箱。',
  },
  one_customer: { en: 'Only one customer was told it.', zh: '这句话只对一位客户说过。' },
  cautionHint: {
    en: "A ratio's name and words can be read by every member, and stay in the audit log, which no erasure reaches. Go on only if they are not a customer's.",
    zh: '比率的名称和词语所有成员都能看到，还会永久留在审计日志中，删除客户数据时也无法清除。请确认它不是客户的个人信息。',
  },
  watchAnyway: { en: "It is no customer's: watch it", zh: '不是客户信息，设为比率' },

  ofPairs: (count: number) => ({
    en: `Both versions' replies to ${plural(count, 'question')}, compared by counting. No model is asked.`,
    zh: `比较了两个版本对 ${counted(count)} 个问题的回复。只做统计，不调用模型。`,
  }),
  summary: { en: 'The sandbox found changes in the replies', zh: '沙盒测试发现回复有变化' },
  seeExamples: { en: 'See examples', zh: '查看例子' },

  onCanary: { en: "What changed in the canary's replies", zh: '灰度中的回复有何变化' },
  ofArms: (canary: number, live: number) => ({
    en: `${plural(canary, 'real reply', 'real replies')} of the canary against ${counted(live)} of live.`,
    zh: `比较了灰度的 ${counted(canary)} 条与线上的 ${counted(live)} 条真实回复。`,
  }),
  onlyInforms: {
    en: 'This only informs: it never pauses or rolls back.',
    zh: '仅供参考，不会因此暂停或回滚。',
  },
  turnsGone: {
    en: "This canary's turns are no longer kept, or it had none.",
    zh: '这次灰度的对话已过保留期，或者没有对话。',
  },

  hour: { en: 'Hour', zh: '按小时' },
  day: { en: 'Day', zh: '按天' },
  week: { en: 'Week', zh: '按周' },
  fortnight: { en: '2 weeks', zh: '按两周' },
  lastPeriod: (length: string) => ({ en: `Last ${length}`, zh: `最近 ${length}` }),
  periodBefore: (length: string) => ({ en: `${length} before`, zh: `此前 ${length}` }),
  hours: (count: number) => ({ en: count === 1 ? '60 minutes' : `${count} hours`, zh: `${count} 小时` }),
  days: (count: number) => ({ en: `${count} days`, zh: `${count} 天` }),
  until: (moment: string) => ({ en: `Until ${moment}`, zh: `截至 ${moment}` }),
  untilNow: { en: 'Compare up to now', zh: '改为截至现在' },
  earlier: { en: 'Earlier', zh: '前一段' },
  later: { en: 'Later', zh: '后一段' },
  ofPeriods: (now: number, before: number, length: string, until?: string) => ({
    en: `${plural(now, 'reply', 'replies')} from ${until ? `the ${length} until ${until}` : `the last ${length}`}, against ${counted(before)} from the ${length} before.`,
    zh: `比较了${until ? ` ${until} 之前` : '最近'} ${length}的 ${counted(now)} 条回复与此前 ${length}的 ${counted(before)} 条回复。`,
  }),
  tryDay: { en: 'Compare today with yesterday', zh: '比较今天和昨天' },
  tryHour: { en: 'Compare the last two hours', zh: '比较最近两个小时' },
  meanwhile: { en: 'In this time', zh: '这段时间内' },
  releaseNumber: (number: number) => ({ en: `Release #${number}`, zh: `发布 #${number}` }),
  rolledBackNumber: (number: number) => ({ en: `Release #${number} (rolled back)`, zh: `发布 #${number}（已回滚）` }),
  modelShare: (model: string, before: string, now: string) => ({
    en: `${model} went from ${before} to ${now} of replies.`,
    zh: `${model} 的回复占比从 ${before} 变为 ${now}。`,
  }),
  nothingReleased: {
    en: 'Nothing was released, and the same models answered.',
    zh: '没有任何发布，所用的模型也没有变。',
  },
  sameModels: { en: 'The same models answered.', zh: '所用的模型没有变。' },
  elsewhere: {
    en: 'The provider may have changed its model under the same name, or your app what it sends.',
    zh: '可能是模型服务商在同一名称下更换了模型，也可能是你的应用传入的内容变了。',
  },
  alike: {
    en: 'What customers ask also shapes the replies. No change was found in its wording, but a subtler one cannot be ruled out.',
    zh: '客户问什么也会影响回复。没有发现提问的措辞有变化，但不能排除更细微的变化。',
  },
  evened: {
    en: 'Customers asked other things than before, so some turns were left out to compare like with like. Subtler differences may remain.',
    zh: '客户问的内容与之前不同，因此略去了部分对话，只比较同类的提问。更细微的差别仍可能存在。',
  },
  different: {
    en: 'Customers asked quite other things than before. That alone may explain these changes.',
    zh: '客户问的内容与之前差别很大，这些变化可能只是由此造成的。',
  },
  noTrafficHint: {
    en: 'Once customers talk to your bot, this page says how its replies differ from the period before.',
    zh: '有客户对话之后，这里会说明回复与上一个时间段相比有何不同。',
  },
  otherPrompts: {
    en: 'These are the busiest prompts. Choose any other above.',
    zh: '这里只列出对话最多的几个提示词，其他的可在上方选择。',
  },
});
