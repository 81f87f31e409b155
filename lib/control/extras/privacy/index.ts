export { finishEarlierErasures } from './earlier-erasures';
export { exportCustomer } from './export';
export * from './operations';
export * from './retention';
