export { writeBundleJson } from './bundle-json';
export { deleteContext, listContext, pushContext } from './context-operations';
export { listReplicas } from './replicas';
