import { MessageCircle } from 'lucide-react';
import { useRead } from '@/components/api';
import type { PanelSlots } from '@/components/slots';

const PAGE = { href: '/settings/wechat', name: { en: 'WeChat', zh: '微信客服' } };

export const wechatSlots: PanelSlots = {
  settings: [{ ...PAGE, order: 60 }],
  channelLink: { href: PAGE.href, icon: MessageCircle, name: { en: 'Connect WeChat instead', zh: '接入微信客服' } },
  useConnections: () => [{ ...PAGE, items: useRead('GET /channels', {}).data?.items }],
};
