export * from './alert-operations';
export { getInbox } from './inbox';
export * from './reply-operations';
