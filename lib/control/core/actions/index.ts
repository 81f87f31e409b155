export * from '@/lib/control/base/webhooks/operations';
export * from '@/lib/control/core/conversations/operations';
export * from '@/lib/control/core/inbox/alert-operations';
export { getInbox } from '@/lib/control/core/inbox/inbox';
export * from '@/lib/control/core/inbox/reply-operations';
export * from '@/lib/serving/actions/routines';
export * from './operations';
