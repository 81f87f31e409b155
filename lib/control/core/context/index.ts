export { writeBundleJson } from '@/lib/serving/bundles/bundle-json';
export { listReplicas } from '@/lib/serving/bundles/replicas';
export { deleteContext, listContext, pushContext } from './operations';
