export { sendNotices } from './outbox';
