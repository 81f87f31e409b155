export * from './operations';
export * from './replay';
