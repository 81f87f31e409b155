// The operations, jobs, routines and tasks of the base and the core. Whatever else these export is ignored.

export * from '@/lib/serving/actions/routines';
export { writeBundleJson } from '@/lib/serving/bundles/bundle-json';
export * from './base/access';
export * from './base/audit';
export { getDemo } from './base/demo/demo';
export * from './base/environments/operations';
export * from './base/keys/operations';
export { sendNotifications } from './base/notifications/outbox';
export * from './base/projects/operations';
export * from './base/providers';
export * from './base/webhooks/operations';
export * from './core/actions/operations';
export * from './core/context/operations';
export * from './core/conversations/operations';
export * from './core/corpora';
export * from './core/inbox';
export * from './core/observed';
export * from './core/playground/operations';
export * from './core/prompts';
export * from './core/quality';
export * from './core/ratios';
export * from './core/releases';
export * from './core/replicas/operations';
export * from './core/retrieval';
export * from './core/sandbox';
export * from './core/triage';
export * from './core/turns';
