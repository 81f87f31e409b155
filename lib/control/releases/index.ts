export * from './behind-operation';
export { watchBreakers } from './breaker';
export { driveCanaries, judgeCanary } from './driver';
export * from './environment-operations';
export * from './evidence-operations';
export * from './read-operations';
export * from './review-operations';
export * from './rollout-operations';
export * from './withdraw-operations';
