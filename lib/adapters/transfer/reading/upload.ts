import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { unreadableFile } from '@/lib/domain/corpus/sheet';
import { Problem } from '@/lib/domain/problem';
import { IGNORED_PATHS } from '@/lib/domain/project-files/layout';
import { decodeText } from '../../files/read';
import type { DataNode } from './data-node';

export const IMPORT_LIMITS = { files: 10_000, unpackedMegabytes: 300, prompts: 5000, revisions: 50_000 };

export type UploadedFile = { path: string; bytes: Uint8Array };

export class SourceFile {
  private decoded?: string;
  /** Kept by `parseData`, since every format asks. */
  parsed?: DataNode;

  constructor(
    readonly path: string,
    readonly bytes: Uint8Array,
  ) {}

  /** With LF line ends. Throws a Problem if it is not text. */
  get text(): string {
    this.decoded ??= decodeText(this.bytes);
    return this.decoded;
  }

  /** In lower case, without the dot. */
  get extension(): string {
    return posix.extname(this.path).slice(1).toLowerCase();
  }

  get stem(): string {
    return posix.parse(this.path).name;
  }
}

export const importTooLarge = (most: number, en: string, zh: string) =>
  new Problem(413, 'too_large', {
    cause: { en: `One import holds at most ${most} ${en}.`, zh: `一次导入最多 ${most} ${zh}。` },
    fix: { en: 'Import it in several parts.', zh: '请分批导入。' },
  });

const tidy = (path: string) => posix.join('/', path.replaceAll('\\', '/').normalize().replaceAll('\0', '')).slice(1);

/** Windows and macOS write a zip's names in their own encoding without saying so, and they arrive as Latin-1. */
const nameInZip = (name: string) => (/[\u0100-\uffff]/.test(name) ? name : decodeText(Buffer.from(name, 'latin1')));

/** Nothing for a file that is no archive. A workbook is a zip too, but stays whole. */
function unzip({ path, bytes }: UploadedFile, spend: (size: number) => void): UploadedFile[] | undefined {
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b || (bytes[2] ?? 9) > 5 || /\.xls[xm]$/i.test(path)) return;
  try {
    const entries = unzipSync(bytes, {
      filter({ name, size, originalSize }) {
        if (IGNORED_PATHS.test(name)) return false;
        spend(Math.max(size, originalSize));
        return true;
      },
    });
    if ('[Content_Types].xml' in entries) return;
    return Object.entries(entries).map(([name, inner]) => ({ path: nameInZip(name), bytes: inner }));
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw unreadableFile({
      en: `${path} cannot be unpacked. It is damaged, or has a password.`,
      zh: `无法解压 ${path}，文件已损坏或设有密码。`,
    });
  }
}

/** The files of an upload, with archives unpacked, in the order of their paths. */
export function unpack(uploaded: UploadedFile[]): SourceFile[] {
  const left = { files: IMPORT_LIMITS.files, bytes: IMPORT_LIMITS.unpackedMegabytes << 20 };
  function spend(size: number) {
    left.bytes -= size;
    if (--left.files < 0) throw importTooLarge(IMPORT_LIMITS.files, 'files', '个文件');
    if (left.bytes < 0) throw importTooLarge(IMPORT_LIMITS.unpackedMegabytes, 'MB when unpacked', 'MB（解压后）');
  }
  const files = uploaded.flatMap((file) => {
    const inner = unzip(file, spend);
    if (!inner) spend(file.bytes.length);
    return inner ?? file;
  });
  return files
    .map(({ path, bytes }) => new SourceFile(tidy(path), bytes))
    .filter(({ path }) => !IGNORED_PATHS.test(path))
    .sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
}

/** `model` is for a prompt that names none, or one whose provider is not among `providers`. */
export type ImportModels = { model: string; providers: string[] };

export class Upload {
  /** Files that were read as a part of another. */
  readonly drawnIn = new Set<SourceFile>();
  private readonly ids = { prompt: new Map<string, number>(), corpus: new Map<string, number>() };

  constructor(
    readonly files: SourceFile[],
    readonly models: ImportModels,
  ) {}

  /** The file that `from` names. Files picked one by one have lost their folders, so a bare name counts too. */
  open(reference: string, from: SourceFile): SourceFile | undefined {
    const wanted = tidy(posix.join(posix.dirname(from.path), reference));
    const found = [wanted, tidy(reference), posix.basename(wanted)]
      .map((path) => this.files.find((file) => file.path === path))
      .find(Boolean);
    if (found && found !== from) this.drawnIn.add(found);
    return found;
  }

  /** A valid id that nothing else in this upload has: `name`, or else `name-2` and so on. */
  newId(kind: 'prompt' | 'corpus', name: string): string {
    const taken = this.ids[kind];
    const words = name.replace(/[\s\p{Cc}]+/gu, ' ').trim();
    const stem = (words.length > 120 ? words.slice(0, 110) : words).toWellFormed().trim().replace(/^\.*$/, kind);
    let [id, count] = [stem, taken.get(stem) ?? 1];
    while (taken.has(id)) id = `${stem.slice(0, 114).toWellFormed()}-${++count}`;
    taken.set(id, 1).set(stem, count);
    return id;
  }
}
