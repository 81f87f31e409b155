export * from './alert-operations';
export * from './conversation-operations';
export { getInbox } from './inbox';
export * from './webhook-operations';
export { deliverNotice } from './webhooks';
