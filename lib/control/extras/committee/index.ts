export { settleMotions } from './decide';
export * from './emergency-operation';
export * from './meeting-operations';
export * from './minutes-operations';
export * from './motion-operations';
export * from './propose-operations';
export * from './seat-operations';
export { committeeHooks } from './hooks';
export { vetoHooks } from './vetoes';
