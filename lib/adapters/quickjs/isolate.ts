import { LRUCache } from 'lru-cache';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
  RELEASE_SYNC,
  Scope,
} from 'quickjs-emscripten';
import { DRIVER } from './driver';

const PAGES_PER_MB = 16;
const STACK_BYTES = 256 * 1024;
const LONGEST_OUTPUT = 1_000_000;

export type IsolateJob = { key: string; source: string; request: string; timeoutMs: number; memoryMb: number };
export type IsolateResult =
  { output: string } | { fault: 'time' | 'size' } | { fault: 'error'; message: string; line?: number };

function createEngine(memoryMb: number) {
  // The memory's own maximum is the limit: QuickJS cannot count its allocations under WebAssembly.
  // It starts at that size, since the bindings abort if it grows during a promise's job. Unused pages cost nothing.
  const wasmMemory = new WebAssembly.Memory({ initial: memoryMb * PAGES_PER_MB, maximum: memoryMb * PAGES_PER_MB });
  return newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmMemory }));
}

function drive(vm: QuickJSContext, scope: Scope, { source, request }: IsolateJob): string {
  const keep = (result: ReturnType<QuickJSContext['evalCode']>) => scope.manage(result.unwrap());
  const call = (target: QuickJSHandle, ...values: QuickJSHandle[]) =>
    keep(vm.callFunction(target, vm.undefined, values));
  const driver = call(keep(vm.evalCode(DRIVER)), scope.manage(vm.newString(request)));
  const method = (name: string) => scope.manage(vm.getProp(driver, name));
  call(method('start'), keep(vm.evalCode(source, 'plugin.js', { type: 'module' })));
  vm.runtime.executePendingJobs().unwrap();
  return vm.getString(call(method('finish')));
}

/** Runs one function in a new interpreter that has no files, network, clock to wait on, or memory of earlier calls. */
async function runIsolated(engines: LRUCache<string, QuickJSWASMModule>, job: IsolateJob): Promise<IsolateResult> {
  const engine = engines.get(job.key) ?? (await createEngine(job.memoryMb));
  // Only an engine that ended cleanly is used again.
  engines.delete(job.key);
  let late = false;
  try {
    const runtime = engine.newRuntime({ maxStackSizeBytes: STACK_BYTES });
    const vm = runtime.newContext();
    const deadline = performance.now() + job.timeoutMs;
    runtime.setInterruptHandler(() => {
      late = performance.now() > deadline;
      return late;
    });
    const output = Scope.withScope((scope) => drive(vm, scope, job));
    if (late) return { fault: 'time' };
    if (output.length > LONGEST_OUTPUT) return { fault: 'size' };
    if (output.startsWith('{"thrown"')) return { output };
    vm.dispose();
    runtime.dispose();
    engines.set(job.key, engine);
    return { output };
  } catch (error) {
    if (late) return { fault: 'time' };
    const { cause } = error as { cause?: { lineNumber?: number } };
    return { fault: 'error', message: String(error), line: cause?.lineNumber };
  }
}

/** Each plugin has a WebAssembly memory of its own, so even a flaw in the interpreter shows it nothing else. */
export function createIsolateRunner() {
  const engines = new LRUCache<string, QuickJSWASMModule>({ max: 8 });
  return (job: IsolateJob) => runIsolated(engines, job);
}
