export { pluginImportHooks } from './install';
export * from './operations';
