import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { constants, deflateRawSync } from 'node:zlib';
import { Zip, ZipPassThrough } from 'fflate';
import { Problem } from '@/lib/domain/problem';

const CHUNK_CHARACTERS = 1 << 18;
const MOST = { files: 65_000, bytes: 4e9 };

const tooLarge = () =>
  new Problem(413, 'too_large', {
    cause: { en: 'A zip holds at most 65,000 files and 4 GB.', zh: '一个 zip 文件最多容纳 65,000 个文件、4 GB。' },
    fix: { en: 'Use "reins backup" instead.', zh: '请改用“reins backup”。' },
  });

/** Node's deflate is several times as fast as fflate's, and flushed pieces of it join into one stream. */
class Deflated extends ZipPassThrough {
  override compression = 8;
  protected override process(chunk: Uint8Array, isLast: boolean) {
    const finishFlush = isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
    this.ondata(null, deflateRawSync(chunk, { finishFlush }), isLast);
  }
}

/** Adds a text file, and gives its SHA-256. */
export type AddFile = (path: string, texts: AsyncIterable<string> | string[]) => Promise<string>;

/** Writes a zip to disk as its files are made. It blocks, so it is for a worker thread. */
export async function writeZip(file: string, fill: (add: AddFile) => Promise<void>) {
  const descriptor = fs.openSync(file, 'wx', 0o600);
  const left = { ...MOST };
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    fs.writeFileSync(descriptor, bytes);
    left.bytes -= bytes.length;
  });

  const add: AddFile = async (path, texts) => {
    const [entry, digest] = [new Deflated(path), createHash('sha256')];
    let [gathered, size] = ['', 0];
    function flush(isLast: boolean) {
      const bytes = Buffer.from(gathered);
      [gathered, size] = ['', size + bytes.length];
      digest.update(bytes);
      entry.push(bytes, isLast);
      if (left.files < 0 || left.bytes < 0 || size > MOST.bytes) throw tooLarge();
    }
    left.files--;
    zip.add(entry);
    for await (const text of texts) {
      gathered += text;
      if (gathered.length >= CHUNK_CHARACTERS) flush(false);
    }
    flush(true);
    return digest.digest('hex');
  };

  try {
    await fill(add);
    zip.end();
  } finally {
    fs.closeSync(descriptor);
  }
}
