// One line for each extra. Its folder here and its route groups in app/ are all else that it has.
export { alertsSlots } from './alerts/slots';
export { committeeSlots } from './committee/slots';
export { lineageSlots } from './lineage/slots';
export { pluginsSlots } from './plugins/slots';
export { privacySlots } from './privacy/slots';
export { transferSlots } from './transfer/slots';
export { variantsSlots } from './variants/slots';
export { wechatSlots } from './wechat/slots';
