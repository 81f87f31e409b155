export { changeModel, listModels, readUsage } from './model-operations';
export { deleteProvider, listProviders, putProvider, testProvider } from './provider-operations';
export { listSetupGaps } from './setup-gaps';
