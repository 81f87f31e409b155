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
  ssoDenied: { en: 'Your sign-on provider did not let you in.', zh: '单点登录服务未允许你登录。' },
  ssoDeniedFix: {
    en: 'Unless you cancelled, ask its admin to assign Reins to you.',
    zh: '如果不是你自己取消的，请联系其管理员把 Reins 分配给你。',
  },
  ssoNoAddress: { en: 'Your sign-on provider sent no email address.', zh: '单点登录服务没有提供你的邮箱。' },
  ssoNoAddressFix: {
    en: 'Ask its admin to add one to your profile, or use your password.',
    zh: '请联系其管理员为你填写邮箱，或改用密码登录。',
  },
  ssoNotMember: (email: string) => ({ en: `${email} is not a member.`, zh: `${email} 还不是成员。` }),
  ssoNotMemberFix: { en: 'Ask an admin to add this address.', zh: '请联系管理员添加这个邮箱。' },
  ssoUnverified: (email: string) => ({
    en: `Your sign-on provider has not confirmed that ${email} is yours.`,
    zh: `单点登录服务未能确认 ${email} 属于你。`,
  }),
  ssoTaken: (email: string) => ({
    en: `${email} is linked to another sign-on account.`,
    zh: `${email} 已关联另一个单点登录账号。`,
  }),
  ssoLinkFix: {
    en: 'Enter your Reins password once, and single sign-on works from then on. If you have none, ask an admin for an invite link.',
    zh: '请输入一次你的 Reins 密码，之后即可使用单点登录。还没有密码的话，请向管理员索取邀请链接。',
  },
  ssoFailed: { en: 'Single sign-on did not finish.', zh: '单点登录未能完成。' },
  ssoFailedFix: {
    en: "Try again, or use your password. The server's log has the cause.",
    zh: '请重试，或改用密码登录。原因见服务器日志。',
  },
});
