import { hash, randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { parseJson } from '@/lib/domain/json';
import type { ServerConnection } from './connection';

/** One key's copies for a restart during an outage. A disk that fails costs only those copies. */
export class DiskCache {
  readonly #folder: string;
  #writing: Promise<unknown> = Promise.resolve();
  #hasWarned = false;

  constructor(root: string, { url, key }: ServerConnection) {
    this.#folder = path.resolve(root, hash('sha256', `${url}\n${key}`).slice(0, 32));
  }

  async read<Value>(name: string): Promise<Value | undefined> {
    await this.#writing;
    return parseJson(await fs.readFile(this.#file(name), 'utf8').catch(() => '')) as Value | undefined;
  }

  write(name: string, json: string) {
    return this.#inTurn(async () => {
      const draft = path.join(this.#folder, `${randomUUID()}.draft`);
      await fs.mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await fs.writeFile(draft, json, { mode: 0o600 });
      await fs.rename(draft, this.#file(name));
    });
  }

  keepOnly(names: string[]) {
    return this.#inTurn(async () => {
      for (const file of await fs.readdir(this.#folder).catch(() => [])) {
        const { name, ext } = path.parse(file);
        if (ext === '.json' && !names.includes(name)) await fs.rm(this.#file(name), { force: true });
      }
    });
  }

  #file(name: string) {
    return path.join(this.#folder, `${encodeURIComponent(name)}.json`);
  }

  #inTurn(work: () => Promise<void>) {
    this.#writing = this.#writing.then(work).catch((error) => {
      if (!this.#hasWarned) process.emitWarning(`Reins cannot keep bundles in ${this.#folder}: ${error.message}`);
      this.#hasWarned = true;
    });
    return this.#writing;
  }
}
