import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import v8 from 'node:v8';
import type { Logger } from 'pino';
import { ignoreMissingFile, listCompleteFiles, writeWhole } from './files';

/** Raise it when the shape of anything kept here changes. */
const FORMAT = 1;
const RETRY_MS = 3000;

export type Snapshot = Awaited<ReturnType<typeof openSnapshot>>;

/** A password may change while the database stays the same. */
const addressOf = (url?: string) => (url ? Object.assign(new URL(url), { password: '' }).href : 'embedded');

const folderOf = (root: string, databaseUrl?: string) =>
  path.join(root, hash('sha256', `${FORMAT} ${addressOf(databaseUrl)}`).slice(0, 16));

export const discardSnapshot = (root: string, databaseUrl?: string) =>
  fs.rm(folderOf(root, databaseUrl), { recursive: true, force: true });

/** What turns need from one database, kept on disk for a start without it. Replicas of that database may share it. */
export async function openSnapshot(root: string, databaseUrl: string | undefined, log: Logger) {
  const folder = folderOf(root, databaseUrl);
  const fileOf = (name: string) => path.join(folder, name);
  let install = await fs.readFile(fileOf('install'), 'utf8').catch(() => undefined);
  const due = new Map<string, () => Promise<unknown>>();
  let working = Promise.resolve();
  let isFailing = false;

  async function work(name: string) {
    const save = due.get(name);
    due.delete(name);
    if (!save) return;
    try {
      await save();
      isFailing = false;
    } catch (error) {
      if (!isFailing) log.error({ err: error }, 'Cannot update the snapshot for a start without the database');
      isFailing = true;
      if (!due.has(name)) due.set(name, save);
      setTimeout(schedule, RETRY_MS, name).unref();
    }
  }
  function schedule(name: string) {
    working = working.then(() => work(name));
  }

  /** Saves in the background, until it works or a later save of the same name replaces it. */
  function update(name: string, save: () => Promise<unknown>) {
    due.set(name, save);
    schedule(name);
  }

  async function write(name: string, value: unknown) {
    const bytes = v8.serialize(value);
    // Not what this process last wrote: another replica may have replaced that since.
    const there = await fs.readFile(fileOf(name)).catch(ignoreMissingFile);
    if (!there?.equals(bytes)) await writeWhole(fileOf(name), bytes, true);
  }

  async function prune(isKept: (name: string) => boolean) {
    for (const name of await listCompleteFiles(folder)) if (!isKept(name)) await fs.rm(fileOf(name), { force: true });
  }

  return {
    fileOf,
    update,
    write,
    prune,
    keep: (name: string, value: unknown) => update(name, () => write(name, value)),
    has: (name: string) => existsSync(fileOf(name)),
    /** The database that it was taken from. */
    install: () => install,
    settled: () => working,

    async read<Value>(name: string): Promise<Value> {
      const bytes = await fs.readFile(fileOf(name)).catch(ignoreMissingFile);
      if (!bytes) throw new Error(`The database cannot be reached, and the snapshot lacks its ${name}.`);
      return v8.deserialize(bytes);
    },

    /** Starts afresh if another database has taken this address. */
    bindToInstall(current: string) {
      if (install === current) return;
      const isAnother = install !== undefined;
      install = current;
      update('install', async () => {
        if (isAnother) await prune(() => false);
        await writeWhole(fileOf('install'), current, true);
      });
    },
  };
}
