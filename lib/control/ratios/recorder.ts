import type { Recorder } from '@/lib/runtime/ports/recorder';
import type { Core } from '../services';

export const createRecorder = (_core: Core): Recorder => ({ record() {} });
