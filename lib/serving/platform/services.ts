import type { Logger } from 'pino';
import type { Changes } from '@/lib/adapters/database/changes';
import type { Database } from '@/lib/adapters/database/client';
import type { Erasures } from '@/lib/adapters/database/erasures';
import type { Link } from '@/lib/adapters/database/link';
import type { Instances } from '@/lib/adapters/instances';
import type { Snapshot } from '@/lib/adapters/outage/snapshot';
import type { Spool } from '@/lib/adapters/outage/spool';
import type { Secrets } from '@/lib/adapters/secrets';
import type { Ports } from '@/lib/runtime/ports';
import type { Job, Task } from './background';
import type { Keyring } from './keyring';

/** What exists before the runtime's ports, which are built from it. */
export type Platform = {
  db: Database;
  /** Whether the database is there. While it is not, every query fails at once. */
  link: Link;
  changes: Changes;
  erasures: Erasures;
  snapshot: Snapshot;
  spool: Spool;
  secrets: Secrets;
  keyring: Keyring;
  /** This server's caches and other state in memory, such as its loaded bundles. */
  instances: Instances;
  log: Logger;
  /** Runs a task on a worker thread. Input and output are copied, and a Problem stays a Problem. */
  offload<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output>;
  /** Call it after the transaction that made the work has committed. */
  enqueue<Input>(job: Job<Input>, input: Input, options?: { afterSeconds?: number }): Promise<void>;
  /** Runs at shutdown, the latest registered first, while the database is still open. */
  onStop(stop: () => unknown): void;
};

export type Services = Platform & { ports: Ports };
