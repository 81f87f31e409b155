export * from './environment-operations';
export * from './owner-operations';
export * from './project-operations';
