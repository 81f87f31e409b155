import v8 from 'node:v8';
import { hostDatabase } from '@/lib/adapters/database/embedded/host';

// By default V8 recompiles much of PostgreSQL that runs only at start, for a second of processor time. Hot code still is.
v8.setFlagsFromString('--wasm-tiering-budget=50000000');
await hostDatabase(process.argv[2] as string);
