export * from '@/lib/control/base/environments/operations';
export * from '@/lib/control/core/prompts/owner-operations';
export * from './operations';
