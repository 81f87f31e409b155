export * from './behind-operation';
export * from './environment-operations';
export * from './read-operations';
export * from './review-operations';
export * from './rollout-operations';
