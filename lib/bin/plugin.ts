import { createIsolateRunner } from '@/lib/adapters/quickjs/isolate';

export default createIsolateRunner();
