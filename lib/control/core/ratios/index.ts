export * from './drift';
export * from './judge';
export * from './operations';
export * from './series';
export * from './topics';
