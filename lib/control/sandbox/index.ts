export * from './comment-operations';
export { writeReport } from './finish';
export { pickQuestions } from './plan';
export * from './report-operations';
export { reviveSandboxRuns, runSandbox } from './run';
export * from './run-operations';
