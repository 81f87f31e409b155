export { WechatPage as default } from '@/components/channels/wechat-page';
