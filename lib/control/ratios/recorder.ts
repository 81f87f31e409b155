import type { Turn } from '@/lib/domain/conversation/turn';
import type { Recorder } from '@/lib/runtime/ports/recorder';
import type { Core } from '../services';
import { Batch, type Labelled, STORE_BATCH, storable } from './batch';
import { createPartition } from './partitions';

const FLUSH_MS = 250;
const BATCH_CHARACTERS = 1_000_000;
const MOST_WAITING_BATCHES = 64;
const MOST_LABELS = 100;
const LONGEST_LABEL = 64;

/** Callers choose channels and scenarios. Each distinct one costs rollup rows, so their number is bounded. */
function createLabeller() {
  const known = new Map<string, Set<string>>();
  return (scope: string, given: string | undefined) => {
    if (!given) return '';
    const labels = known.get(scope) ?? new Set();
    const label = storable(given.slice(0, LONGEST_LABEL));
    if (labels.size < MOST_LABELS) known.set(scope, labels.add(label));
    return labels.has(label) ? label : 'other';
  };
}

/** Writes turns behind, in batches, through a bounded queue that drains on shutdown. */
export function createRecorder({ db, log, onStop }: Pick<Core, 'db' | 'log' | 'onStop'>): Required<Recorder> {
  const label = createLabeller();
  const partitions = new Set<number>();
  const waiting: Batch[] = [];
  let open = new Batch();
  let writing = Promise.resolve();
  let failing = false;

  function seal() {
    if (open.turns === 0) return;
    if (waiting.length < MOST_WAITING_BATCHES) waiting.push(open);
    else log.error({ turns: open.turns }, 'Turns were not recorded, because the database is too far behind');
    open = new Batch();
  }

  async function store(batch: Batch) {
    for (const day of batch.days) {
      if (!partitions.has(day)) await createPartition(db, day);
      partitions.add(day);
    }
    try {
      await db.pool.query(STORE_BATCH, batch.parameters());
    } catch (error) {
      const code = (error as { code?: string }).code ?? '';
      // A duplicate means that an earlier try did commit. Bad data would fail for ever, and hold up the rest.
      if (code === '23505') return;
      if (/^(22|54)/.test(code)) return log.error({ code, turns: batch.turns }, 'The database refused some turns');
      partitions.clear();
      throw error;
    }
  }

  async function writeWaiting() {
    // During an outage the open batch fills up instead, so that the queue holds as much as it can.
    if (!failing) seal();
    try {
      for (const batch of [...waiting]) {
        await store(batch);
        waiting.shift();
      }
      failing = false;
    } catch (error) {
      if (!failing) log.error({ err: error }, 'Cannot record turns, and will keep trying');
      failing = true;
    }
  }

  // One run at a time, and at most one queued behind it, which later callers share.
  let queued: Promise<void> | undefined;
  function flush() {
    queued ??= writing.then(() => {
      queued = undefined;
      writing = writeWaiting();
      return writing;
    });
    return queued;
  }

  const timer = setInterval(flush, FLUSH_MS);
  onStop(async () => {
    clearInterval(timer);
    seal();
    await flush();
  });

  return {
    flush,
    record(turn: Turn) {
      const labels = {
        channel: label(`channel ${turn.project}`, turn.channel),
        scenario: label(`scenario ${turn.project}`, turn.scenario),
        model: storable(turn.model ?? ''),
      };
      open.add(Object.assign(turn, labels) satisfies Labelled);
      if (open.characters > BATCH_CHARACTERS) seal();
    },
  };
}
