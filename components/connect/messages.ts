import { defineMessages } from '../i18n';

export const connectMessages = defineMessages({
  intro: {
    en: "Reins speaks OpenAI's and Anthropic's protocols, so any of their clients can call it.",
    zh: 'Reins 兼容 OpenAI 和 Anthropic 的协议，它们的客户端都可以直接调用。',
  },
  haveApp: { en: 'Do you have an app already?', zh: '你已经有应用了吗？' },
  yes: { en: 'Yes, it calls a model today', zh: '有，它已经在调用模型' },
  yesHint: {
    en: 'Change its base URL and key. It answers as before, and you see its ratios at once.',
    zh: '只换地址和密钥。回答保持不变，各项比率立即可见。',
  },
  no: { en: 'No, I am starting from a prompt', zh: '还没有，从提示词开始' },
  noHint: {
    en: 'Release a prompt here, and name it as the model in your code.',
    zh: '在这里发布提示词，再在代码里把 model 写成它的 ID。',
  },

  chooseProvider: { en: 'Choose its provider', zh: '选择它使用的模型服务' },
  providerHint: {
    en: 'The address and API key that your app uses today. Reins passes each call on to it, unchanged.',
    zh: '也就是应用现在使用的地址和 API 密钥。Reins 会把每次调用原样转发过去。',
  },
  checkProvider: { en: "Check the provider's address and key", zh: '请检查模型服务的地址和密钥' },
  mayNotList: {
    en: 'If they are right and it only cannot list its models, go on.',
    zh: '如果两者都没有错，只是它不提供模型列表，可以继续。',
  },
  keyName: (provider: string) => ({ en: `App on ${provider}`, zh: `直通 ${provider} 的应用` }),
  anotherKey: { en: 'Create another', zh: '再创建一个' },
  keyMade: {
    en: 'You have made a key, which was shown only once. Put it in the place of YOUR_KEY.',
    zh: '密钥已创建，且只显示过一次。请用它替换下面的 YOUR_KEY。',
  },
  needsAdmin: (environment: string) => ({
    en: `In ${environment}, only an admin can make this key`,
    zh: `在${environment}，只有管理员可以创建这种密钥`,
  }),
  askAdmin: {
    en: "Releases there need signatures, and this key reaches the model without one. Send an admin this page's address.",
    zh: '该环境的发布需要签字，而这种密钥不经发布就能调用模型。可以把本页地址发给管理员。',
  },
  tryIn: (environment: string) => ({ en: `Try it in ${environment}`, zh: `先在${environment}试用` }),
  changeLines: { en: 'Change two lines', zh: '修改两行代码' },
  language: { en: 'Language', zh: '编程语言' },
  inCode: { en: 'Where your app makes its client', zh: '在应用创建客户端的地方' },
  inEnvironment: {
    en: 'Or in its environment, if its code sets neither',
    zh: '如果代码里没有写这两项，改环境变量即可',
  },
  openai: {
    en: 'For Chat Completions, Responses and embeddings alike. Keep your model and your messages.',
    zh: 'Chat Completions、Responses 和向量接口都适用。模型名和消息保持不变。',
  },
  anthropic: {
    en: 'This SDK takes the base URL without /v1. Keep your model and your messages.',
    zh: '这个 SDK 的地址不带 /v1。模型名和消息保持不变。',
  },
  ai: {
    en: 'createOpenAI is in @ai-sdk/openai. createAnthropic takes the same two lines, /v1 included.',
    zh: 'createOpenAI 来自 @ai-sdk/openai。createAnthropic 也是同样的两行，地址同样带 /v1。',
  },
  langchain: { en: 'Keep your model and your chains.', zh: '模型名和其余代码保持不变。' },
  agents: {
    en: 'This SDK uploads traces to OpenAI with OPENAI_API_KEY. If you change that variable, turn the uploads off as below.',
    zh: '这个 SDK 会用 OPENAI_API_KEY 向 OpenAI 上传追踪数据。如果修改了该变量，请按下面的写法关闭上传。',
  },
  useApp: { en: 'Restart your app, and ask it something', zh: '重启应用，问它一个问题' },
  waitingForApp: { en: "Waiting for your app's first call…", zh: '正在等待应用的第一次调用…' },
  nothingArrives: { en: 'Nothing arrives?', zh: '一直没有收到？' },
  ifNoError: {
    en: 'If the app answers as usual, it still calls the provider itself. A base URL in its code wins over one in its environment.',
    zh: '如果应用照常回答，说明它仍在直接调用模型服务。代码里写的地址优先于环境变量。',
  },
  ifUnreachable: (origin: string) => ({
    en: `If it cannot connect, ${origin} is not reachable from where it runs. In a container, localhost is the container itself.`,
    zh: `如果连接失败，说明应用所在的机器访问不到 ${origin}。在容器里，localhost 指的是容器自己。`,
  }),
  if401: {
    en: "If it gets 401, it still sends the provider's key. A key to Reins starts with reins_runtime_.",
    zh: '如果返回 401，说明它发送的还是模型服务的密钥。Reins 的密钥以 reins_runtime_ 开头。',
  },
  if404: {
    en: 'If it gets 404, the base URL has /v1 twice, or lacks it.',
    zh: '如果返回 404，说明地址里的 /v1 多了或少了。',
  },
  appArrived: { en: 'Your app is connected', zh: '应用已接入' },
  afterFailure: {
    en: "Your app reached Reins, so the two lines are right. Check the provider's address and key, and the model's name. Then ask again.",
    zh: '应用已经连上 Reins，这两行没有问题。请检查模型服务的地址、密钥以及模型名，然后再问一次。',
  },
  editProvider: { en: 'Edit the provider', zh: '编辑模型服务' },
  optionalFields: { en: 'Both are optional.', zh: '以下两项均为可选。' },
  header: { en: 'The header', zh: '请求头' },
  ownUserHint: {
    en: "Your own id for the customer. With it you can find one customer's turns, and erase them.",
    zh: '你系统里的客户 ID。有了它，才能查找或删除某位客户的对话。',
  },
  traceHint: {
    en: 'Calls that share its trace id show as one timeline. A tool loop does so without it.',
    zh: '追踪 ID 相同的调用会显示在同一条时间线上。连续的工具调用不需要它也会自动归到一起。',
  },

  firstChart: { en: 'Your first chart', zh: '你的第一张图表' },
  firstChartHint: { en: 'Every reply is measured as it comes in.', zh: '每条回复都会实时计入。' },
  allRatios: { en: 'All ratios', zh: '全部比率' },
  noPrice: (model: string) => ({
    en: `${model} has no price, so its cost is not counted yet.`,
    zh: `${model} 还没有设置价格，暂时无法统计费用。`,
  }),
  adopt: { en: 'Next, adopt its prompt', zh: '下一步：接管它的提示词' },
  adoptHint: {
    en: 'Once it is a prompt in Reins, you can edit, test and release it without a deploy, and the guards apply.',
    zh: '接管之后，无需重新部署应用即可修改、测试和发布，各项防护也会生效。',
  },
  toAdoption: { en: 'See its prompt', zh: '查看它的提示词' },

  noPrompt: { en: 'There is no prompt to call yet', zh: '还没有可以调用的提示词' },
  noPromptHint: {
    en: 'Write one first. It takes a minute, and needs no provider.',
    zh: '先写一个吧，只要一分钟，也不需要模型服务。',
  },
  toPrompts: { en: 'Go to prompts', zh: '前往提示词' },
  choose: { en: 'Choose what answers', zh: '选择由谁回答' },
  notLive: (environment: string) => ({
    en: `This prompt is not live in ${environment}, so calls to it are refused.`,
    zh: `这个提示词还没有在${environment}上线，调用会被拒绝。`,
  }),
  openPrompt: { en: 'Open it to release', zh: '去发布' },
  makeKey: { en: 'Make a key', zh: '创建密钥' },
  makeKeyHint: { en: 'It goes straight into the snippets below.', zh: '密钥会自动填入下面的代码。' },
  send: { en: 'Send a request', zh: '发送请求' },
  question: { en: 'Hello, when will my order ship?', zh: '你好，今天下单什么时候发货？' },
  madeUp: {
    en: 'This prompt requires input. The values here are made up: your app sends real ones.',
    zh: '这个提示词有必填的输入。代码里是示例值，请在你的应用中传入真实值。',
  },
  fillIn: { en: 'Replace these values before you send it', zh: '发送前请先替换这些值' },
  watch: { en: 'See it arrive', zh: '查看结果' },
  waiting: { en: 'Waiting for your request…', zh: '正在等待你的请求…' },
  arrived: { en: 'Your request arrived', zh: '已收到你的请求' },
  others: {
    en: 'Requests for this prompt are arriving. This is the latest.',
    zh: '这个提示词已有请求到达，以下是最新的一条。',
  },
  failed: { en: 'A request arrived, but it failed', zh: '请求已到达，但处理失败' },
  seeTurn: { en: 'See how it was answered', zh: '查看处理过程' },
  seeFailure: { en: 'See what happened', zh: '查看详情' },
  identify: { en: 'Say who is talking', zh: '告诉 Reins 是谁在说话' },
  userHint: {
    en: 'Your own id for the customer. It keeps them on one side of a canary. Without it or a conversation, they never join one.',
    zh: '你系统里的客户 ID，用来让同一位客户始终留在灰度的同一侧。既没有它也没有会话 ID 的请求不会参与灰度。',
  },
  conversationHint: {
    en: 'Your id for the chat. Reins then keeps the history, applies the emoji share and runs each action at most once.',
    zh: '你系统里的会话 ID。有了它，Reins 会保管历史、控制表情比例，并保证每个动作至多执行一次。',
  },
  or: { en: 'or the header', zh: '或请求头' },
});
