export { runIsolated as default } from '@/lib/adapters/plugins/isolate';
