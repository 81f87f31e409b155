export { deliverNotice } from './webhooks';
