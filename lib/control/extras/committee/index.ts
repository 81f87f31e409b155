export { settleMotions } from './decide';
export * from './emergency-operation';
export { committeeHooks } from './hooks';
export * from './meeting-operations';
export * from './minutes-operations';
export * from './motion-operations';
export * from './propose-operations';
export * from './seat-operations';
export { vetoHooks } from './vetoes';
