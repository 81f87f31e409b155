import { defineMessages, plural } from '../i18n';

export const observedMessages = defineMessages({
  ownPrompts: { en: "Your app's own prompts", zh: '应用自带的提示词' },
  ownPromptsHint: {
    en: 'Found in the calls that passed through in the last 30 days. Adopt one to test, guard and release it.',
    zh: '来自最近 30 天的直通调用。接管之后，就能对它测试、防护和发布。',
  },
  seeAll: (count: number) => ({ en: `See all ${count}`, zh: `查看全部 ${count} 条` }),
  prompts: { en: 'Prompts', zh: '提示词' },
  adoptedAs: (prompt: string) => ({ en: `Adopted as ${prompt}`, zh: `已接管为 ${prompt}` }),
  passedThrough: { en: 'Passed through', zh: '直通调用' },
  about: (turns: number, models: string) => ({
    en: `${plural(turns, 'turn')}, answered by ${models}`,
    zh: `共 ${turns} 个轮次，由 ${models} 回答`,
  }),
  noSystemPrompt: {
    en: 'These calls have no system prompt. Move their instructions into one, and Reins can tell them apart and adopt them.',
    zh: '这些调用没有系统提示词。把其中的指令移到系统提示词里，Reins 就能区分并接管它们。',
  },
  ungrouped: {
    en: 'These calls came when the project already had as many groups as it can hold. A value with no label before it can make a new group with every call.',
    zh: '这些调用到来时，项目的分组数量已达上限。如果填入的值前面没有标签，每次调用都可能产生一个新分组。',
  },

  systemPrompt: { en: 'System prompt', zh: '系统提示词' },
  highlighted: (turns: number) => ({
    en: `Highlighted: the values that the app fills in, as in its latest call. From ${plural(turns, 'turn')}.`,
    zh: `高亮部分是应用填入的值，取自最近一次调用。依据 ${turns} 个轮次得出。`,
  }),
  noValues: (turns: number) => ({
    en: `The same in the ${plural(turns, 'turn')} read, with no values filled in.`,
    zh: `在读取的 ${turns} 个轮次中完全相同，没有填入的值。`,
  }),
  mayNotRead: {
    en: "Its text may hold customers' details. Admins, engineers, business and legal staff can read it.",
    zh: '其内容可能含有客户信息，只有管理员、工程师、业务人员和法务可以查看。',
  },
  ratios: { en: 'Ratios', zh: '比率' },
  whatChanged: { en: 'What changed this week', zh: '本周有何变化' },
  allRatios: { en: 'All its ratios', zh: '全部比率' },
  latestTurns: { en: 'Latest turns', zh: '最近的对话轮次' },
  allTurns: { en: 'All its turns', zh: '全部轮次' },
  noTurns: { en: 'No turns are kept for this period', zh: '这段时间没有保留的轮次' },

  adopt: { en: 'Adopt', zh: '接管' },
  adoptAgain: { en: 'Adopt again', zh: '再次接管' },
  adoptTitle: { en: 'Adopt this prompt', zh: '接管这条提示词' },
  adoptHint: (variables: number, cases: number) => ({
    en: `Saves it with its model, ${plural(variables, 'variable')} and ${plural(cases, 'masked test case')}. Nothing changes for customers.`,
    zh: `将连同模型、${variables} 个变量和 ${cases} 条已打码的测试用例一起保存，对客户没有任何影响。`,
  }),
  alreadyAdopted: (prompt: string) => ({
    en: `It has been adopted as ${prompt}. Adopting it again makes a second prompt, and leaves that one as it is.`,
    zh: `它已被接管为 ${prompt}。再次接管会另建一条提示词，原来的那条保持不变。`,
  }),
  promptId: { en: 'Name of the prompt', zh: '提示词名称' },
  promptIdHint: { en: 'The app will send it as "model".', zh: '应用会把它作为“model”传入。' },
  adopted: { en: 'Saved as a prompt', zh: '已保存为提示词' },

  nextSteps: { en: 'Switch the app over', zh: '把应用切换过来' },
  nextStepsHint: {
    en: 'Until the last step, its calls go on passing through.',
    zh: '完成最后一步之前，应用的调用仍然直通。',
  },
  openPrompt: { en: 'Open the prompt', zh: '打开提示词' },
  proofStep: { en: 'Check what the model will get', zh: '核对模型将收到的内容' },
  allSame: (turns: number) => ({
    en:
      turns === 1
        ? 'The same messages, in the 1 real turn checked'
        : `The same messages, in all ${turns} real turns checked`,
    zh: `核对了 ${turns} 个真实轮次，消息完全相同`,
  }),
  allSameHint: {
    en: 'Each was rendered with the saved prompt, as a release would render it.',
    zh: '每个轮次都用已保存的提示词渲染，与发布后的方式一致。',
  },
  someDiffer: (differing: number, turns: number) => ({
    en: `${differing} of ${plural(turns, 'real turn')} would be sent differently`,
    zh: `${turns} 个真实轮次中，有 ${differing} 个发给模型的内容会不同`,
  }),
  someDifferHint: {
    en: 'Below, − is what the app sent and + is what the saved prompt sends. A prompt always sends its instructions as one system message.',
    zh: '下面 − 是应用原来发送的，+ 是已保存的提示词将发送的。提示词总是把指令合成一条系统消息发送。',
  },
  turn: { en: 'Turn', zh: '轮次' },
  releaseStep: { en: 'Release it', zh: '发布' },
  releaseHint: {
    en: 'It must be live in the environment of the app’s key before the app asks for it.',
    zh: '应用调用之前，它必须已在应用密钥所属的环境上线。',
  },
  changeStep: { en: 'Change the app', zh: '修改应用' },
  changeHint: {
    en: 'Name the prompt, leave out the system prompt, and send its values. The base URL and the key stay.',
    zh: '改为指定提示词，去掉系统提示词，只传入变量的值。地址和密钥不用改。',
  },
  eachAString: { en: 'each a string', zh: '每个值都是字符串' },
  untyped: { en: "the client's types lack this field", zh: '客户端的类型里没有这个字段' },
  sendUser: {
    en: 'If you can, also send your id for the customer as "user". A later release can then go to a few customers first.',
    zh: '建议同时用“user”传入你系统里的客户 ID，以后的发布才能先对部分客户灰度。',
  },
  waitingForSwitch: (prompt: string) => ({
    en: `Waiting for the app's first call to ${prompt}…`,
    zh: `正在等待应用第一次调用 ${prompt}…`,
  }),
  switched: (prompt: string) => ({ en: `The app now calls ${prompt}`, zh: `应用已在调用 ${prompt}` }),
  switchedHint: {
    en: 'From now on, edit the prompt here and release it. The app needs no deploy.',
    zh: '以后在这里修改并发布提示词即可，无需重新部署应用。',
  },
  seeTurns: { en: 'See its turns', zh: '查看对话轮次' },
  language: { en: 'Language', zh: '编程语言' },
});
