import { defineMessages } from '@/components/i18n';

export const wechatMessages = defineMessages({
  title: { en: 'WeChat Customer Service', zh: '微信客服' },
  intro: {
    en: 'Let a prompt answer the customers of a WeChat Customer Service account, with no code of your own.',
    zh: '让提示词直接接待微信客服账号的客户，无需自己写代码。',
  },
  untried: {
    en: "This has been tested only against a mock written from WeChat's protocol, never against the real service. Try it with a spare account first.",
    zh: '此功能只在按微信协议编写的模拟服务上测试过，还没有连接过真实的微信客服。请先用测试账号试用。',
  },
  connect: { en: 'Connect an account', zh: '接入账号' },
  none: { en: 'No account is connected', zh: '还没有接入账号' },
  noneHint: {
    en: 'You need to be an admin of your company in WeCom, and Reins needs an address that WeChat can reach.',
    zh: '你需要有企业微信的管理员权限，Reins 也需要一个微信能访问到的公网地址。',
  },
  paused: { en: 'Paused', zh: '已暂停' },
  unfinished: { en: 'Set-up unfinished', zh: '尚未完成接入' },
  troubled: { en: 'Needs attention', zh: '需要处理' },
  answering: { en: 'Answering', zh: '接待中' },
  pause: { en: 'Pause', zh: '暂停接待' },
  pauseTitle: { en: 'Pause this account?', zh: '要暂停接待吗？' },
  pauseHint: {
    en: 'What customers write while it is paused is not answered, even after you resume.',
    zh: '暂停期间客户发来的消息不会得到回复，恢复后也不会补发。',
  },
  resume: { en: 'Resume', zh: '恢复接待' },
  removeHint: {
    en: 'Its customers get no more answers, and its files are deleted. Recorded turns stay.',
    zh: '移除后不再回复该账号的客户，已上传的文件也会删除。已记录的对话轮次会保留。',
  },

  lastSync: { en: 'Last sync', zh: '上次同步' },
  never: { en: 'Not yet', zh: '还没有' },
  waiting: { en: 'Waiting', zh: '等待回复' },
  received: { en: 'Received in 24 hours', zh: '24 小时内收到' },
  failed: { en: 'Failed in 24 hours', zh: '24 小时内失败' },
  lastError: { en: 'Last error', zh: '最近一次出错' },
  notLive: (environment: string) => ({
    en: `The prompt is not live in ${environment}, so it cannot answer.`,
    zh: `这个提示词还没有在${environment}上线，无法回复客户。`,
  }),
  openPrompt: { en: 'Open the prompt', zh: '打开提示词' },

  nameExample: { en: 'Pre-sales', zh: '售前客服' },
  stepWho: { en: 'Choose who answers', zh: '选择由谁接待' },
  stepApp: { en: 'Create an app in the WeCom admin console', zh: '在企业微信管理后台创建应用' },
  stepAppHint: {
    en: 'App Management → Self-built → Create an app.',
    zh: '进入“应用管理 → 自建 → 创建应用”，然后填写下面两项。',
  },
  corpId: { en: 'Company ID', zh: '企业 ID' },
  corpIdHint: { en: 'At the foot of My Company.', zh: '在“我的企业”页面底部。' },
  secretHint: { en: "On the app's page.", zh: '在应用详情页点“查看”。' },
  stepKeys: { en: 'Get the keys for callbacks', zh: '获取回调密钥' },
  stepKeysHint: {
    en: 'In the app, open Receive Messages → Set API, and generate both values. Leave that page open: its URL comes next.',
    zh: '在应用中打开“接收消息 → 设置 API 接收”，两项都点“随机获取”。先不要关闭那个页面，下一步会给出要填的 URL。',
  },
  needsKey: {
    en: 'Its stored keys cannot be read, so it cannot answer. An admin can enter the Secret, the Token and the EncodingAESKey again under Edit.',
    zh: '已保存的密钥无法读取，因此无法回复客户。请管理员点击“编辑”，重新填写 Secret、Token 和 EncodingAESKey。',
  },
  stored: { en: 'Stored encrypted. Leave it empty to keep it.', zh: '已加密保存，留空则不修改。' },
  staffed: { en: 'People take over in WeCom', zh: '有人工客服在企业微信中接待' },
  staffedHint: {
    en: 'Customers who ask for a person, or whom the bot fails to answer, join the queue. Turn it off if nobody watches the queue.',
    zh: '客户要求转人工或机器人回复失败时，会转入待接入池。如果没有人值守，请关闭。',
  },
  proxy: { en: 'Reach WeChat through a proxy', zh: '通过代理访问微信' },
  apiUrl: { en: 'API address', zh: '接口地址' },
  apiUrlHint: {
    en: 'The Secret is sent here, so a new address needs it entered again.',
    zh: 'Secret 会发送到这个地址，所以更改地址时需要重新填写 Secret。',
  },
  next: { en: 'Save and go on', zh: '保存并继续' },

  setUp: { en: 'Connection', zh: '接入设置' },
  stepCallback: { en: 'Give WeChat the callback address', zh: '填写回调地址' },
  stepCallbackHint: {
    en: 'Paste it as the URL under Receive Messages → Set API, and save. WeChat checks it at once.',
    zh: '把下面的地址粘贴到“接收消息 → 设置 API 接收”的 URL 一栏并保存，微信会立即验证。',
  },
  local: {
    en: 'WeChat cannot reach this address. Open the panel at its public address, and copy it there.',
    zh: '微信访问不到这个地址。请通过公网域名打开面板后再复制。',
  },
  lastCall: { en: 'Last callback:', zh: '最近一次回调：' },
  stepAllow: { en: 'Let the app manage the account', zh: '授权应用管理客服账号' },
  stepAllowHint: {
    en: "Add this server's IP address to the app's trusted IPs. Then under WeChat Customer Service, add the app to those that can call its API, and tick the account to be managed through the API.",
    zh: '先把本服务器的 IP 加入应用的“企业可信 IP”；再到“微信客服”中把应用加入“可调用接口的应用”，并在“通过 API 管理微信客服账号”中勾选要接入的账号。',
  },
  check: { en: 'Check the connection', zh: '检查连接' },
  connected: { en: 'The connection works.', zh: '连接正常。' },
  noAccounts: {
    en: 'The connection works, but WeChat lists no account. Create one there first.',
    zh: '连接正常，但还没有客服账号，请先在“微信客服”中创建。',
  },
  stepAccount: { en: 'Choose the account', zh: '选择客服账号' },
  stepAccountHint: {
    en: 'Check the connection to list the accounts. Answering begins when you choose; earlier messages are left alone.',
    zh: '检查连接后即可选择。选定后立即开始接待，此前的消息不会回复。',
  },
  stepTry: { en: 'Write to it from WeChat', zh: '用微信发一条消息试试' },
  stepTryHint: {
    en: "Open the account's link in WeChat and ask something. It appears under Messages.",
    zh: '在微信中打开客服链接并提问，消息会出现在“消息”中。',
  },
  values: { en: 'Values for the prompt', zh: '提示词的变量' },
  valuesHint: { en: 'Every turn from this account is given these.', zh: '来自这个账号的每轮对话都会带上这些值。' },

  files: { en: 'Files', zh: '文件' },
  filesHint: {
    en: "When the model asks for an action and the prompt's conditions and limits allow it, the customer gets its file. A new file is sent from the moment it is uploaded.",
    zh: '模型请求某个动作、且符合提示词设定的条件和次数限制时，客户会收到对应的文件。文件上传后立即生效。',
  },
  file: { en: 'File', zh: '文件' },
  noFile: { en: 'No file yet', zh: '还没有文件' },
  actionNotLive: { en: 'Not live', zh: '未上线' },
  upload: { en: 'Upload', zh: '上传' },
  replace: { en: 'Replace', zh: '替换' },
  uploaded: { en: 'Uploaded', zh: '已上传' },
  noActions: { en: 'The live prompt has no action that sends a file', zh: '线上提示词还没有发送文件的动作' },
  noActionsHint: {
    en: 'Add one and release the prompt. Then upload its file here.',
    zh: '先添加动作并发布提示词，再回到这里上传文件。',
  },
  addQuote: { en: 'Add "Send the price list"', zh: '添加“发送报价单”动作' },
  quoteTitle: { en: 'Send the price list', zh: '发送报价单' },
  quoteDescription: {
    en: 'Send our price list when the customer asks to receive it, but not when they offer to send one.',
    zh: '客户明确想要我们的报价单时发送。对方只是提到报价单，或要把报价单发给我们时，不要发送。',
  },
  quoteSaved: {
    en: 'The action is saved in the prompt, and not yet live. Release the prompt, then upload its file here.',
    zh: '动作已保存到提示词，但还没有上线。请先发布提示词，再回到这里上传文件。',
  },

  messages: { en: 'Messages', zh: '消息' },
  onlyFailed: { en: 'Failed', zh: '失败' },
  noMessages: { en: 'No messages yet', zh: '还没有消息' },
  said: { en: 'The customer wrote', zh: '客户消息' },
  noText: { en: '[a picture, voice note or file]', zh: '[图片、语音或文件]' },
  approved: { en: 'A reply approved in the inbox', zh: '收件箱中审核通过的回复' },
  answered: { en: 'Answered', zh: '已回复' },
  partial: { en: 'Partly sent', zh: '已发送部分' },
  handed_over: { en: 'Handed over', zh: '已转人工' },
  with_person: { en: 'With a person', zh: '人工接待中' },
  unanswered: { en: 'Not answered', zh: '未能回复' },
  openTurn: { en: 'Open the turn', zh: '查看对话轮次' },
  handBack: { en: 'Hand back to the bot', zh: '交还给机器人' },
  handBackHint: {
    en: "This ends the customer's conversation with a person. The bot answers their next message.",
    zh: '这会结束该客户当前的人工会话，之后的消息由机器人回复。',
  },
});
