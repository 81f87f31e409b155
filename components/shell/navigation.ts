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
} from 'lucide-react';
import { byOrder, useSlot } from '../slots';

const SIDEBAR = [
  { href: '/', icon: House, name: { en: 'Home', zh: '首页' }, order: 10 },
  { href: '/inbox', icon: Inbox, name: { en: 'Inbox', zh: '收件箱' }, order: 12 },
  { href: '/prompts', icon: FileText, name: { en: 'Prompts', zh: '提示词' }, order: 20 },
  { href: '/corpora', icon: BookOpen, name: { en: 'Corpora', zh: '语料' }, order: 22 },
  { href: '/playground', icon: FlaskConical, name: { en: 'Playground', zh: '试验台' }, order: 24 },
  { href: '/releases', icon: Rocket, name: { en: 'Releases', zh: '发布' }, order: 26 },
  { href: '/ratios', icon: ChartSpline, name: { en: 'Ratios', zh: '比率' }, order: 30 },
  { href: '/turns', icon: MessagesSquare, name: { en: 'Turns', zh: '对话轮次' }, order: 34 },
  { href: '/connect', icon: Plug, name: { en: 'Connect', zh: '接入' }, order: 40 },
  { href: '/settings', icon: Settings, name: { en: 'Settings', zh: '设置' }, order: 42 },
];

const GOVERNANCE = { href: '/governance', icon: Scale, name: { en: 'Governance', zh: '治理' }, order: 36 };

const SETTINGS = [
  { href: '/settings/members', name: { en: 'Members', zh: '成员' }, order: 10 },
  { href: '/settings/keys', name: { en: 'Keys', zh: '密钥' }, order: 20 },
  { href: '/settings/providers', name: { en: 'Providers', zh: '模型服务' }, order: 30 },
  { href: '/settings/environments', name: { en: 'Environments', zh: '环境' }, order: 40 },
  { href: '/settings/webhooks', name: { en: 'Webhooks', zh: 'Webhook' }, order: 50 },
  { href: '/settings/audit', name: { en: 'Audit log', zh: '审计日志' }, order: 100 },
  { href: '/settings/account', name: { en: 'My account', zh: '我的账号' }, order: 120 },
];

export function useSidebarGroups() {
  const governance = useSlot('governanceTabs').length ? [GOVERNANCE] : [];
  const entries = [...SIDEBAR, ...governance, ...useSlot('sidebar').flat()].sort(byOrder);
  return [1, 2, 3, 4].map((tens) => entries.filter(({ order }) => Math.floor(order / 10) === tens));
}

export const useSettingsEntries = () => [...SETTINGS, ...useSlot('settings').flat()].sort(byOrder);
