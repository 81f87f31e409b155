export * from './drift';
export * from './operations';
export * from './series';
export * from './topics';
