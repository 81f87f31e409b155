import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '@/lib/domain/statistics/averages';
import { listSpoolFiles, pack, readSpoolFile, removeSpoolFile, type SpoolFile, writeSpoolFile } from './spool-files';

const FILE_CHARACTERS = 1_000_000;
const MOST_UNWRITTEN_CHARACTERS = 32_000_000;
const MOST_STRANDED_BYTES = 16_000_000;
const DELIVERY_BYTES = 1_000_000;
const CATCH_UP_MS = 1000;

/** The limits at which records are lost, as the log and /readyz name them. */
const CAUSES = {
  unwritten: 'records arrive faster than this replica can write them to the spool',
  spool: 'the spool has reached REINS_SPOOL_MB',
  disk: 'the disk is full or cannot be written',
};

/** How near a limit is, where 1 is at it. */
export type Pressure = { share: number; cause: string };

export type RecordKind<Item> = {
  name: string;
  /** Must have its effect once, however often and on however many replicas it runs. */
  deliver(records: Item[]): Promise<unknown>;
  /** Whether `add` waits for the disk itself. Otherwise records outlive the process, but perhaps not a power cut. */
  flush?: boolean;
  /** Whether a record may wait for another's, for long. Without that one it is never stored. */
  mayWaitLong?: boolean;
  /** How many turns or the like a record stands for. */
  count?(record: Item): number;
};

/** What a queue asks of its spool. */
export type Host = {
  folder(): string;
  canDeliver(): boolean;
  limitBytes: number;
  usedBytes(): number;
  lose(kind: string, records: number, why: string, error?: unknown): false;
  warn(kind: string, message: string, error: unknown): void;
};

type Unwritten = { text: string; records: number; done(isKept: boolean): void };

function takeUpTo<Item>(items: Item[], most: number, sizeOf: (item: Item) => number): Item[] {
  let total = 0;
  const over = items.findIndex((item) => {
    total += sizeOf(item);
    return total > most;
  });
  return items.splice(0, over < 0 ? items.length : Math.max(over, 1));
}

/** Bad data fails for ever, and must not hold up the rest. */
function isRefusal(error: unknown) {
  const { code, meta } = error as {
    code?: string;
    meta?: { driverAdapterError?: { cause?: { originalCode?: string } } };
  };
  return error instanceof SyntaxError || /^(22|54)/.test(meta?.driverAdapterError?.cause?.originalCode ?? code ?? '');
}

/** Records of one kind, in files that never change. Any replica that shares the folder may deliver any of them. */
export class SpoolQueue<Item> {
  bytes = 0;
  records = 0;
  /** How many files this process has added, and how many of them are known to be delivered. */
  added = 0;
  delivered = 0;
  #isListed = false;
  #lastMicroseconds = 0;
  /** What the disk did not take. */
  #stranded: Required<SpoolFile>[] = [];
  #unwritten: Unwritten[] = [];
  #unwrittenCharacters = 0;
  #writing?: Promise<void>;
  #draining: Promise<void> = Promise.resolve();
  #nextDrain?: Promise<void>;

  constructor(
    readonly kind: RecordKind<Item>,
    private readonly host: Host,
  ) {}

  /** Whether it was kept. If not, the loss has been counted. Never rejects. */
  add(record: Item): Promise<boolean> {
    const [text, records] = [JSON.stringify(record), this.kind.count?.(record) ?? 1];
    if (this.#unwrittenCharacters > MOST_UNWRITTEN_CHARACTERS)
      return Promise.resolve(this.host.lose(this.kind.name, records, CAUSES.unwritten));
    return new Promise((done) => {
      this.#unwritten.push({ text, records, done });
      this.#unwrittenCharacters += text.length;
      this.#writing ??= this.#writeAll();
    });
  }

  /** Each limit, and how near it would be with so many bytes more. */
  pressures(bytes: number): Pressure[] {
    const unwritten = this.#unwrittenCharacters + bytes;
    const stranded = this.#strandedBytes();
    return [
      { share: unwritten / MOST_UNWRITTEN_CHARACTERS, cause: CAUSES.unwritten },
      { share: (this.host.usedBytes() + unwritten) / this.host.limitBytes, cause: 'the spool is near REINS_SPOOL_MB' },
      { share: stranded && (stranded + unwritten) / MOST_STRANDED_BYTES, cause: CAUSES.disk },
    ];
  }

  written = () => this.#writing;

  /** Looks at the folder, and delivers what is there if it can. Callers share the next drain. Never rejects. */
  drain(): Promise<void> {
    this.#nextDrain ??= this.#draining.then(() => {
      this.#nextDrain = undefined;
      this.#draining = this.#deliverAll().catch((error) => {
        if (this.host.canDeliver())
          this.host.warn(this.kind.name, 'Could not deliver the spool, and will keep trying', error);
      });
      return this.#draining;
    });
    return this.#nextDrain;
  }

  /** For a reader that wants the very latest: waits a moment for the backlog, if there is one. */
  async catchUp() {
    const isClear = this.#isListed && !this.records && !this.#writing && this.delivered === this.added;
    if (isClear || !this.host.canDeliver()) return;
    await Promise.race([
      this.#writing?.then(() => this.drain()) ?? this.drain(),
      sleep(CATCH_UP_MS, null, { ref: false }),
    ]);
  }

  /** At shutdown. */
  async close() {
    await this.#writing;
    await this.#writeStranded();
    await this.catchUp();
    const records = sum(this.#stranded.splice(0).map(({ records }) => records));
    if (records) this.host.lose(this.kind.name, records, 'the disk was still full at shutdown');
  }

  #folder = () => path.join(this.host.folder(), this.kind.name);

  #strandedBytes = () => sum(this.#stranded.map(({ bytes }) => bytes));

  async #writeAll() {
    while (this.#unwritten.length) {
      const group = takeUpTo(this.#unwritten, FILE_CHARACTERS, ({ text }) => text.length);
      const texts = group.map(({ text }) => text);
      this.#lastMicroseconds = Math.max(Date.now() * 1000, this.#lastMicroseconds + 1);
      const isKept = await this.#keep(pack(texts, sum(group.map(({ records }) => records)), this.#lastMicroseconds));
      this.#unwrittenCharacters -= sum(texts.map(({ length }) => length));
      for (const { done } of group) done(isKept);
    }
    this.#writing = undefined;
  }

  async #keep(file: Required<SpoolFile>) {
    const lose = (why: string) => this.host.lose(this.kind.name, file.records, why);
    if (this.host.usedBytes() + file.bytes > this.host.limitBytes) return lose(CAUSES.spool);
    if (!(await this.#write(file))) {
      if (this.#strandedBytes() + file.bytes > MOST_STRANDED_BYTES) return lose(CAUSES.disk);
      this.#stranded.push(file);
    }
    this.added++;
    this.#count([file], 1);
    return true;
  }

  async #write(file: Required<SpoolFile>) {
    try {
      await writeSpoolFile(this.#folder(), file, this.kind.flush ?? false);
      return true;
    } catch (error) {
      this.host.warn(this.kind.name, 'The disk is full or cannot be written, so records wait in memory', error);
      return false;
    }
  }

  async #writeStranded() {
    for (const file of [...this.#stranded]) {
      if (!(await this.#write(file))) return;
      this.#stranded = this.#stranded.filter((other) => other !== file);
    }
  }

  #count(files: SpoolFile[], sign: 1 | -1) {
    this.bytes += sign * sum(files.map(({ bytes }) => bytes));
    this.records += sign * sum(files.map(({ records }) => records));
  }

  async #deliverAll() {
    const { added } = this;
    if (!this.host.canDeliver()) await this.#writeStranded();
    const files = [...(await listSpoolFiles(this.#folder())), ...this.#stranded];
    files.sort((a, b) => (a.name < b.name ? -1 : 1));
    this.bytes = this.records = 0;
    this.#count(files, 1);
    this.#isListed = true;
    while (files.length) {
      if (!this.host.canDeliver()) return;
      await this.#deliver(takeUpTo(files, DELIVERY_BYTES, ({ bytes }) => bytes));
    }
    this.delivered = added;
  }

  async #deliver(files: SpoolFile[]) {
    const folder = this.#folder();
    try {
      const records = (await Promise.all(files.map((file) => readSpoolFile<Item>(folder, file)))).flat();
      if (records.length) await this.kind.deliver(records);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      if (files.length > 1) {
        for (const file of files) await this.#deliver([file]);
        return;
      }
      this.host.lose(this.kind.name, files[0]?.records ?? 0, 'a file was damaged, or the database refused it', error);
    }
    await Promise.all(files.map((file) => removeSpoolFile(folder, file)));
    this.#stranded = this.#stranded.filter((file) => !files.includes(file));
    this.#count(files, -1);
  }
}
