export { WechatPage as default } from '@/components/extras/wechat/wechat-page';
