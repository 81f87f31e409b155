import { defineMessages } from '../i18n';

export const connectMessages = defineMessages({
  intro: {
    en: "Reins speaks OpenAI's protocol. Change the base URL and the key, and name a prompt as the model.",
    zh: 'Reins 兼容 OpenAI 协议：换掉地址和密钥，再把 model 写成提示词的 ID 即可。',
  },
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
