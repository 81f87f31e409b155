export * from './action-operations';
export * from './alert-operations';
export * from './conversation-operations';
export { getInbox } from './inbox';
export * from './reply-operations';
export * from './routines';
export * from './webhook-operations';
