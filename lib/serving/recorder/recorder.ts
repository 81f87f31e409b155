import { readErased } from '@/lib/adapters/database/erasures';
import { shortenTrace } from '@/lib/domain/conversation/shortened-trace';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import { DAY_MS } from '@/lib/domain/time';
import type { Recorder } from '@/lib/runtime/ports/recorder';
import type { Groups } from '../observed/groups';
import type { Platform } from '../platform/services';
import type { MeasureOwn, OwnMeasures } from '../ratios/measure';
import { Batch, type LabelledTurn, type SealedBatch, STORE_BATCH, sealBatch, storable } from './batch';
import { withoutErased } from './late-turns';
import { createPartition } from './partitions';
import { backlogPressure, whyShorten } from './pressure';

const FLUSH_MS = 250;
const BATCH_CHARACTERS = 1_000_000;
const MOST_WAITING_BATCHES = 32;

const STORED = 'SELECT "requestId" FROM "Turn" WHERE "requestId" = ANY($1)';

/** Callers choose channels, scenarios and the models that they pass through to. Each costs rollup rows, so they are bounded. */
function createLabeller(most: number, longest: number) {
  const known = new Map<string, Set<string>>();
  return (scope: string, given: string | undefined) => {
    if (!given) return '';
    const labels = known.get(scope) ?? new Set();
    const label = storable(given.slice(0, longest));
    if (labels.size < most) known.set(scope, labels.add(label));
    return labels.has(label) ? label : 'other';
  };
}

/**
 * Writes turns behind, in batches, through a bounded queue. What the database does not take goes to the spool.
 * Before any limit would lose a turn, traces are shortened.
 */
export function createRecorder(
  { db, link, spool, erasures, log, onStop }: Platform,
  groups: Groups,
  measureOwn: MeasureOwn,
): Required<Recorder> {
  const label = createLabeller(100, 64);
  const labelModel = createLabeller(1000, 400);
  const partitions = new Set<number>();
  const finished: FinishedTurn[] = [];
  const waiting: SealedBatch[] = [];
  /** Passed-through turns whose group this replica does not know yet. */
  const ungrouped: LabelledTurn[] = [];
  let ungroupedCharacters = 0;
  let open = new Batch();
  let writing = Promise.resolve();
  let isRefused = false;

  /** False if some of its turns are there already. */
  async function store(batch: SealedBatch, erased = erasures.known) {
    try {
      const { days, parameters } = await withoutErased(db, batch, erased);
      for (const day of days) {
        if (!partitions.has(day)) await createPartition(db, day);
        partitions.add(day);
      }
      await db.pool.query(STORE_BATCH, parameters);
      return true;
    } catch (error) {
      if ((error as { code?: string }).code === '23505') return false;
      partitions.clear();
      throw error;
    }
  }

  /** This replica may have yet to learn what was erased while the batch waited. */
  async function storeSpooled(batch: SealedBatch) {
    const since = Math.min(...(batch.knownAt ?? batch.days.map((day) => day * DAY_MS)));
    return store(batch, await readErased(db, since));
  }

  /** Replicas that share a spool may group its turns differently, so each stores those that it finds missing. */
  async function storeMissing(turns: LabelledTurn[]) {
    await groups.assign(turns);
    const ids = turns.map(({ requestId }) => requestId);
    for (let isDone = false; !isDone; ) {
      const stored = new Set((await db.pool.query(STORED, [ids])).rows.map(({ requestId }) => requestId));
      const batch = new Batch();
      for (const turn of turns) {
        if (!stored.has(turn.requestId)) batch.add(turn);
        stored.add(turn.requestId);
      }
      isDone = !batch.turns || (await storeSpooled(sealBatch(batch)));
    }
  }

  // A batch that was tried may have committed. It stays whole, so that a repeat is refused whole.
  const spooledBatches = spool.queue<SealedBatch>({
    name: 'batches',
    count: ({ turns }) => turns,
    async deliver(batches) {
      for (const batch of batches) await storeSpooled(batch);
    },
  });
  const spooledTurns = spool.queue<LabelledTurn>({ name: 'turns', deliver: storeMissing });

  function seal() {
    if (open.turns === 0) return;
    if (waiting.length < MOST_WAITING_BATCHES) waiting.push(sealBatch(open));
    else void spooledBatches.add(sealBatch(open));
    open = new Batch();
  }

  function add(turn: LabelledTurn) {
    open.add(turn);
    if (open.characters > BATCH_CHARACTERS) seal();
  }

  function awaitGroup(turn: LabelledTurn) {
    ungroupedCharacters += JSON.stringify(turn.trace).length;
    if (ungroupedCharacters > MOST_WAITING_BATCHES * BATCH_CHARACTERS) void spooledTurns.add(turn);
    else ungrouped.push(turn);
  }

  async function addUngrouped() {
    const turns = ungrouped.splice(0);
    ungroupedCharacters = 0;
    try {
      await groups.assign(turns);
    } catch (error) {
      if (link.up) log.error({ err: error }, 'Could not group turns, so they wait in the spool');
    }
    for (const turn of turns) if (turn.prompt) add(turn);
    await Promise.all(turns.filter(({ prompt }) => !prompt).map((turn) => spooledTurns.add(turn)));
  }

  async function writeWaiting() {
    if (ungrouped.length) await addUngrouped();
    seal();
    for (const batch of [...waiting]) {
      try {
        await store(batch);
        isRefused = false;
      } catch (error) {
        isRefused = true;
        if (link.up && !spooledBatches.records)
          log.error({ err: error }, 'Could not record turns, so they wait in the spool');
        await spooledBatches.add(batch);
      }
      waiting.shift();
    }
  }

  // One run at a time, and at most one queued behind it, which later callers share.
  let queued: Promise<void> | undefined;
  function write() {
    takeFinished();
    queued ??= writing.then(() => {
      queued = undefined;
      writing = writeWaiting();
      return writing;
    });
    return queued;
  }

  // Without the database a conversation goes on from memory, which may hold what has been erased since this moment.
  let polledAt = Date.now();
  link.on('polled', () => {
    if (!link.degraded) polledAt = Date.now();
  });

  /** A turn that goes straight to the database meets no limit, and is not even measured. */
  function whyNotWhole({ trace }: FinishedTurn) {
    if (link.degraded) return whyShorten(trace, (bytes) => spooledTurns.pressures(bytes));
    const isBehind = waiting.length >= MOST_WAITING_BATCHES;
    if (!isBehind && !isRefused) return;
    const backlog = isBehind ? [backlogPressure(spooledBatches.bytes)] : [];
    return whyShorten(trace, (bytes) => [...backlog, ...spooledBatches.pressures(open.characters + bytes)]);
  }

  function take(turn: FinishedTurn, own?: OwnMeasures) {
    const why = whyNotWhole(turn);
    if (why) spool.countShortened(why);
    const labelled: LabelledTurn = Object.assign(why ? { ...turn, trace: shortenTrace(turn.trace) } : turn, own, {
      channel: label(`channel ${turn.project}`, turn.channel),
      scenario: label(`scenario ${turn.project}`, turn.scenario),
      model: turn.bundle ? storable(turn.model ?? '') : labelModel(turn.project, turn.model),
    });
    if (link.degraded) return void spooledTurns.add({ ...labelled, cutOffAt: polledAt });
    if (labelled.prompt) add(labelled);
    else awaitGroup(labelled);
  }

  /** The turns of one round of the event loop go through each step together, while its code is in the processor's cache. */
  function takeFinished() {
    const turns = finished.splice(0);
    const measured = turns.map((turn) => logged(() => measureOwn(turn)));
    for (const [at, turn] of turns.entries()) logged(() => take(turn, measured[at]));
  }

  function logged<Result>(work: () => Result) {
    try {
      return work();
    } catch (error) {
      log.error({ err: error }, 'Could not measure or record a turn');
    }
  }

  const timer = setInterval(write, FLUSH_MS);
  link.on('down', write);
  onStop(() => {
    clearInterval(timer);
    return write();
  });

  return {
    async flush() {
      await write();
      await Promise.all([spooledBatches.catchUp(), spooledTurns.catchUp()]);
    },
    record(turn: FinishedTurn) {
      if (finished.push(turn) === 1) setImmediate(takeFinished);
    },
  };
}
