import { createIsolateRunner } from '@/lib/adapters/plugins/isolate';

export default createIsolateRunner();
