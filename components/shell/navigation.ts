import {
  BookOpen,
  ChartSpline,
  FileText,
  FlaskConical,
  House,
  Inbox,
  MessagesSquare,
  Plug,
  Rocket,
  Scale,
  Settings,
  Siren,
} from 'lucide-react';

export const PLACE_GROUPS = [
  [
    { href: '/', icon: House, name: { en: 'Home', zh: '首页' } },
    { href: '/inbox', icon: Inbox, name: { en: 'Inbox', zh: '收件箱' } },
  ],
  [
    { href: '/prompts', icon: FileText, name: { en: 'Prompts', zh: '提示词' } },
    { href: '/corpora', icon: BookOpen, name: { en: 'Corpora', zh: '语料' } },
    { href: '/playground', icon: FlaskConical, name: { en: 'Playground', zh: '试验台' } },
    { href: '/releases', icon: Rocket, name: { en: 'Releases', zh: '发布' } },
  ],
  [
    { href: '/ratios', icon: ChartSpline, name: { en: 'Ratios', zh: '比率' } },
    { href: '/alerts', icon: Siren, name: { en: 'Alerts', zh: '告警' } },
    { href: '/turns', icon: MessagesSquare, name: { en: 'Turns', zh: '对话轮次' } },
    { href: '/governance', icon: Scale, name: { en: 'Governance', zh: '治理' } },
  ],
  [
    { href: '/connect', icon: Plug, name: { en: 'Connect', zh: '接入' } },
    { href: '/settings', icon: Settings, name: { en: 'Settings', zh: '设置' } },
  ],
];

export const SETTINGS = [
  { href: '/settings/members', name: { en: 'Members', zh: '成员' } },
  { href: '/settings/keys', name: { en: 'Keys', zh: '密钥' } },
  { href: '/settings/providers', name: { en: 'Providers', zh: '模型服务' } },
  { href: '/settings/environments', name: { en: 'Environments', zh: '环境' } },
  { href: '/settings/webhooks', name: { en: 'Webhooks', zh: 'Webhook' } },
  { href: '/settings/wechat', name: { en: 'WeChat', zh: '微信客服' } },
  { href: '/settings/alerts', name: { en: 'Alerts', zh: '告警' } },
  { href: '/settings/privacy', name: { en: 'Privacy', zh: '隐私' } },
  { href: '/settings/plugins', name: { en: 'Plugins', zh: '插件' } },
  { href: '/settings/audit', name: { en: 'Audit log', zh: '审计日志' } },
  { href: '/settings/export', name: { en: 'Export', zh: '导出' } },
  { href: '/settings/account', name: { en: 'My account', zh: '我的账号' } },
];
