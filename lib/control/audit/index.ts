export { verifyChain } from './chain';
export { writeAuditLog } from './export';
export * from './operations';
