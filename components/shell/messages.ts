import { defineMessages } from '../i18n';

export const shellMessages = defineMessages({
  navigation: { en: 'Navigation', zh: '导航' },
  skip: { en: 'Skip to content', zh: '跳到正文' },
  searchFor: { en: 'Go to a page, prompt or corpus…', zh: '查找页面、提示词或语料…' },
  pages: { en: 'Pages', zh: '页面' },
  settings: { en: 'Settings', zh: '设置' },
  project: { en: 'Project', zh: '项目' },
  account: { en: 'My account', zh: '我的账号' },
  notFound: { en: 'There is no such page', zh: '页面不存在' },
  notFoundFix: { en: 'The link may be old or mistyped.', zh: '链接可能已失效，或输入有误。' },
  goHome: { en: 'Go to the home page', zh: '回到首页' },
  crashed: { en: 'This page could not be shown', zh: '页面无法显示' },
  crashedFix: { en: 'Everything that you saved is safe.', zh: '已保存的内容不受影响。' },
  reload: { en: 'Reload', zh: '重新加载' },
  newProject: { en: 'New project', zh: '新建项目' },
  projectHint: {
    en: 'A project has its own members, prompts, corpora and keys.',
    zh: '每个项目有自己的成员、提示词、语料和密钥。',
  },
});
