export { chooseRows, inspectCorpus } from './inspection';
export * from './operations';
