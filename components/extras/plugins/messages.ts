import { defineMessages } from '@/components/i18n';

export const pluginMessages = defineMessages({
  plugins: { en: 'Plugins', zh: '插件' },
  intro: {
    en: 'Your own JavaScript around the model, run in isolation. A plugin reaches customers only through a release.',
    zh: '在隔离环境中围绕模型运行的自定义 JavaScript。插件须经发布才会对客户生效。',
  },
  install: { en: 'Install a plugin', zh: '安装插件' },
  updateTitle: (id: string) => ({ en: `Update ${id}`, zh: `更新 ${id}` }),
  none: { en: 'No plugins yet', zh: '还没有插件' },
  noneHint: {
    en: 'A plugin adds hooks, actions and slash commands. It can do only what it declares.',
    zh: '插件可以添加钩子、动作和斜杠命令，并且只能做它声明过的事。',
  },
  nameHint: { en: 'What prompts call it.', zh: '提示词用这个名称引用它。' },
  taken: { en: 'A plugin has this name already.', zh: '已有同名的插件。' },
  source: { en: 'Source', zh: '源代码' },
  chooseFile: { en: 'Choose a file', zh: '选择文件' },
  useExample: { en: 'Start from an example', zh: '从示例开始' },
  review: { en: 'Review permissions', zh: '查看权限' },
  allow: { en: 'Allow and install', zh: '允许并安装' },
  installed: { en: 'Installed. Release the prompts that use it.', zh: '已安装。发布引用它的提示词后生效。' },
  removeHint: {
    en: 'No new release can use it. What is live keeps running its pinned version until you release or roll back.',
    zh: '之后的发布将无法再使用它。线上版本会继续运行已锁定的插件版本，直到重新发布或回滚。',
  },

  may: { en: 'May', zh: '权限' },
  nothing: { en: 'Nothing beyond its own input', zh: '只能使用传给它的参数' },
  'messages:read': { en: 'Read messages and replies', zh: '读取消息和回复' },
  'facts:read': { en: 'Read facts and customer details', zh: '读取事实和客户信息' },
  'reply:write': { en: 'Write and change replies', zh: '撰写和修改回复' },
  'actions:gate': { en: 'See and refuse actions', zh: '查看和拒绝动作' },
  calls: (id: string) => ({ en: `Call the webhook ${id}`, zh: `调用 Webhook ${id}` }),
  runs: { en: 'Runs', zh: '运行时机' },
  beforeModel: { en: 'before the model', zh: '调用模型前' },
  afterModel: { en: 'after the model', zh: '调用模型后' },
  beforeAction: { en: 'before an action', zh: '执行动作前' },
  afterAction: { en: 'after an action', zh: '执行动作后' },
  commands: { en: 'Commands', zh: '命令' },
  limits: { en: 'Limits', zh: '限制' },
  perCall: (ms: number, mb: number) => ({ en: `${ms} ms and ${mb} MB per call`, zh: `每次 ${ms} 毫秒、${mb} MB` }),
});
