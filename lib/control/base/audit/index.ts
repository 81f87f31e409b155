export * from './operations';
export * from './tasks';
