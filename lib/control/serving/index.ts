export { writeBundleJson } from './bundle-json';
export { listReplicas } from './replicas';
