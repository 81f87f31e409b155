import { defineMessages, plural } from '../i18n';

export const homeMessages = defineMessages({
  home: { en: 'Home', zh: '首页' },
  greeting: (name: string) => ({
    en: `Hello, ${name}. Here is what needs you.`,
    zh: `${name}，你好。这里是需要你处理的事。`,
  }),
  haveApp: { en: 'Do you have an app already?', zh: '已经有应用了吗？' },
  haveAppHint: {
    en: 'Change its base URL and its key, and see its ratios in minutes. Its prompts can come later.',
    zh: '只需修改它的接口地址和密钥，几分钟后就能看到比率。提示词可以之后再接管。',
  },
  connectApp: { en: 'Bring it in as it is', zh: '原样接入' },
  needsMe: { en: 'Needs you', zh: '等你处理' },
  allClear: { en: 'Nothing needs you right now', zh: '目前没有需要你处理的事' },
  underWay: { en: 'Under way', zh: '进行中' },
  waitingFor: (people: string) => ({ en: `waiting for ${people}`, zh: `等待 ${people}` }),
  notLive: { en: 'Saved, not yet live', zh: '已保存，尚未上线' },
  neverLive: { en: 'Not in production yet', zh: '还没有发布到生产环境' },
  changed: (names: string) => ({ en: `Changed: ${names}`, zh: `有改动：${names}` }),
  inbox: (count: number) => ({
    en: `${plural(count, 'item')} waiting in the inbox`,
    zh: `收件箱里有 ${count} 项等待处理`,
  }),
  inboxHint: { en: 'Actions to confirm and replies held for review', zh: '待确认的动作和待审核的回复' },

  traffic: { en: 'Production, last 24 hours', zh: '生产环境 · 最近 24 小时' },
  allRatios: { en: 'All ratios', zh: '全部比率' },
  noTraffic: { en: 'No requests in the last 24 hours', zh: '最近 24 小时没有请求' },
  anonymous: (share: string) => ({
    en: `${share} of turns name neither a user nor a conversation`,
    zh: `${share} 的轮次既没有用户 ID，也没有会话 ID`,
  }),
  anonymousHint: {
    en: 'They never join a canary, and get no action that is limited per conversation. Have your app send "user".',
    zh: '这些请求不会参与灰度，也无法使用按会话限制的动作。请让应用在请求里带上 user。',
  },
  howToFix: { en: 'How to fix it', zh: '查看做法' },

  start: { en: 'Get your first reply', zh: '获得第一条回复' },
  startHint: {
    en: 'Three steps. The built-in practice model needs no provider key.',
    zh: '只需三步。内置的练习模型不需要任何模型密钥。',
  },
  write: { en: 'Write a prompt', zh: '写一个提示词' },
  writeHint: { en: 'Say who the bot is and how it should answer.', zh: '说明机器人是谁、该怎么回答。' },
  toPrompts: { en: 'Go to prompts', zh: '前往提示词' },
  release: { en: 'Release it', zh: '发布' },
  releaseHint: {
    en: 'Saving serves nobody. Staging needs no review, so start there.',
    zh: '保存不等于上线。预发环境无需评审，可以先发到那里。',
  },
  openPrompt: { en: 'Open the prompt', zh: '打开提示词' },
  connectHint: { en: 'Make a key and copy a snippet that works.', zh: '创建密钥，复制一段可以直接运行的代码。' },
  later: { en: 'When you are ready', zh: '之后还可以' },
  importExamples: { en: 'Import examples from Excel', zh: '从 Excel 导入示例' },
  importExamplesHint: { en: 'Models follow examples more than instructions.', zh: '比起指令，模型更听示例的。' },
  addProvider: { en: 'Add a provider', zh: '添加模型服务' },
  addProviderHint: { en: 'Any OpenAI-compatible service.', zh: '支持任何兼容 OpenAI 的服务。' },
  invite: { en: 'Invite your team', zh: '邀请同事' },
  inviteHint: { en: 'The people who edit, sign and admit.', zh: '一起编辑、签字和准入。' },
});
