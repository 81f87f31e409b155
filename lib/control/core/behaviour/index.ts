export * from './canary';
export * from './periods';
export * from './sandbox';
