export * from './comment-operations';
export { writeReport } from './finish';
export { pickQuestions } from './plan';
export { estimateSandbox, getSandboxReport, listReleaseVariables, listSandboxReplies } from './report-operations';
export { findWorse, reviveSandboxRuns, runSandbox } from './run';
export { cancelSandbox, resumeSandbox, startSandbox } from './run-operations';
