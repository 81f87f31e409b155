export * from './operations';
export { pickQuestions, runSandbox } from './run';
