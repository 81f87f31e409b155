export { fillBacklog } from './backlog';
export { getJudge, setJudge } from './budget-operations';
export * from './labels';
export * from './preview';
export { drawToLabel } from './queue';
export * from './report';
export * from './routine';
export { readLargeExchange } from './turns';
