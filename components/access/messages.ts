import { defineMessages } from '../i18n';

export const messages = defineMessages({
  email: { en: 'Email', zh: '邮箱' },
  password: { en: 'Password', zh: '密码' },
  name: { en: 'Name', zh: '姓名' },
  passwordRule: { en: 'At least 8 characters.', zh: '至少 8 个字符。' },
  signIn: { en: 'Sign in', zh: '登录' },
  signInAndLink: { en: 'Sign in and link single sign-on', zh: '登录并关联单点登录' },
  signInTitle: { en: 'Sign in to Reins', zh: '登录 Reins' },
  tagline: { en: 'Release prompts and corpora with care.', zh: '像发布代码一样，稳妥地发布提示词和语料。' },
  forgot: { en: 'Forgot your password? An admin can send you a new link.', zh: '忘记密码？请管理员为你生成新的链接。' },
  signedOut: { en: 'You have been signed out', zh: '登录已失效' },
  signedOutHint: { en: 'Sign in again to go on where you were.', zh: '重新登录后即可继续，页面上的内容不会丢失。' },
  needsSetup: { en: 'This install has no admin yet', zh: '还没有管理员' },
  needsSetupFix: {
    en: 'Open the set-up link that Reins printed in the terminal when it started.',
    zh: '请打开 Reins 启动时在终端里打印的初始化链接。',
  },
  setupTitle: { en: 'Set up Reins', zh: '初始化 Reins' },
  setupIntro: {
    en: 'Create the first admin. You can invite the others next.',
    zh: '先创建第一位管理员，之后再邀请同事。',
  },
  setupDone: { en: 'This install is already set up.', zh: '已经完成初始化。' },
  who: { en: 'Who will release changes?', zh: '由谁来发布改动？' },
  team: { en: 'A team', zh: '一个团队' },
  teamHint: { en: 'Two people sign each release to production.', zh: '发布到生产环境需要两人签字。' },
  justMe: { en: 'Just me', zh: '只有我' },
  justMeHint: { en: 'No signatures. You can change this later.', zh: '无需签字，以后可以更改。' },
  createAdmin: { en: 'Create the admin', zh: '创建管理员' },
  joinTitle: { en: 'Choose your password', zh: '设置你的密码' },
  welcome: (name: string) => ({ en: `Welcome, ${name}.`, zh: `${name}，欢迎你。` }),
  samePassword: {
    en: 'Already in another project here? Choose the same password, and one sign-in opens both.',
    zh: '已经加入了其他项目？设置相同的密码，登录一次就能进入所有项目。',
  },
  join: { en: 'Save and sign in', zh: '保存并登录' },

  account: { en: 'My account', zh: '我的账号' },
  roles: { en: 'Roles', zh: '角色' },
  changePassword: { en: 'Change password', zh: '修改密码' },
  changePasswordHint: { en: 'This signs you out on every other device.', zh: '修改后，你在其他设备上的登录都会失效。' },
  currentPassword: { en: 'Current password', zh: '当前密码' },
  newPassword: { en: 'New password', zh: '新密码' },
  passwordChanged: { en: 'Password changed', zh: '密码已修改' },

  members: { en: 'Members', zh: '成员' },
  membersIntro: { en: 'Who works in this project, and what each may do.', zh: '项目里有哪些人，各自能做什么。' },
  member: { en: 'Member', zh: '成员' },
  invite: { en: 'Invite', zh: '邀请成员' },
  inviteTitle: { en: 'Invite a member', zh: '邀请成员' },
  createLink: { en: 'Create invite link', zh: '生成邀请链接' },
  invited: { en: 'Invited', zh: '待加入' },
  you: { en: 'You', zh: '我' },
  added: (name: string) => ({ en: `${name} is now a member`, zh: `已添加 ${name}` }),
  changeRoles: { en: 'Change roles', zh: '修改角色' },
  rolesOf: (name: string) => ({ en: `Roles of ${name}`, zh: `${name} 的角色` }),
  newLink: { en: 'New password link', zh: '生成密码设置链接' },
  linkTitle: (name: string) => ({ en: `Send this link to ${name}`, zh: `请把链接发给 ${name}` }),
  linkHint: {
    en: 'They choose a password with it. It works once, within 7 days.',
    zh: '对方通过它设置密码。链接 7 天内有效，只能使用一次。',
  },
  removeTitle: (name: string) => ({ en: `Remove ${name}?`, zh: `移除 ${name}？` }),
  removeHint: {
    en: 'They lose access at once, and their deploy keys are revoked. Runtime keys go on serving customers.',
    zh: '对方会立即失去访问权限，其部署密钥同时作废。运行密钥不受影响，会继续服务客户。',
  },
});

export const roleHints = defineMessages({
  admin: {
    en: 'Manages members, providers and release rules, and edits.',
    zh: '管理成员、模型服务和发布规则，也能编辑。',
  },
  engineer: {
    en: 'Edits, signs as an engineer, runs canaries, makes keys.',
    zh: '编辑内容、技术签字、控制灰度、管理密钥。',
  },
  business: {
    en: 'Edits prompts and corpora, signs for the business, rolls back.',
    zh: '编辑提示词和语料、业务签字、回滚。',
  },
  committee: { en: 'Admits new prompts and reviews lineage.', zh: '准入新的提示词，审查来龙去脉。' },
  legal: { en: 'Reviews, withdraws versions and erases personal data.', zh: '参与评审、撤回版本、删除个人数据。' },
  viewer: { en: 'Reads everything except what customers wrote.', zh: '只能查看，且看不到客户的对话内容。' },
});
