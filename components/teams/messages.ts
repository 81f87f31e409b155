import { defineMessages } from '../i18n';

export const messages = defineMessages({
  create: { en: 'Create', zh: '创建' },
  id: { en: 'Id', zh: '标识' },
  idHint: {
    en: 'Lower-case letters, digits and hyphens. It cannot be changed.',
    zh: '小写字母、数字和连字符，创建后不能修改。',
  },
  newProject: { en: 'New project', zh: '新建项目' },
  projectHint: {
    en: 'A project has its own members, prompts, corpora and keys.',
    zh: '每个项目有自己的成员、提示词、语料和密钥。',
  },
  newEnvironment: { en: 'New environment', zh: '新建环境' },
  like: { en: 'Start with the release rules of', zh: '沿用哪个环境的发布规则' },
  removeEnvironment: (id: string) => ({ en: `Remove ${id}?`, zh: `移除 ${id}？` }),
  removeEnvironmentHint: {
    en: 'Its keys stop working at once, and its business context is deleted.',
    zh: '它的密钥会立即失效，其中的业务信息也会删除。',
  },
  owners: { en: 'Owners', zh: '负责人' },
  ownersHint: { en: 'They hear of its alerts, and before it is archived.', zh: '负责人会收到它的告警和归档提醒。' },
  rotate: { en: 'Rotate', zh: '轮换' },
  rotateTitle: (name: string) => ({ en: `Replace the key “${name}”`, zh: `更换密钥“${name}”` }),
  grace: { en: 'The old key stops working', zh: '旧密钥失效时间' },
  now: { en: 'At once', zh: '立即' },
  hour: { en: 'In an hour', zh: '1 小时后' },
  day: { en: 'In a day', zh: '1 天后' },
  week: { en: 'In a week', zh: '1 周后' },
  sso: { en: 'Continue with single sign-on', zh: '使用单点登录' },
  ssoRefused: {
    en: 'That account is not a member, or its email is not verified. Ask an admin to add you.',
    zh: '该账号不是成员，或邮箱尚未验证。请联系管理员添加你。',
  },
  ssoFailed: {
    en: 'Single sign-on did not finish. Try again, or use your password.',
    zh: '单点登录未能完成。请重试，或改用密码登录。',
  },
});
