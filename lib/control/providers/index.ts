export { deleteProvider, listProviders, putProvider, testProvider } from './provider-operations';
