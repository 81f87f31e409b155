import fs from 'node:fs';
import { structuredPatch } from 'diff';
import type { RowChange } from '@/lib/domain/corpus/diff';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { relPath } from '../files';
import { mapConcurrently } from '../parallel';
import type { Server } from '../server';
import { localize, print, printSuccess } from '../terminal';
import { type ComparedFile, compareWithServer, contentAt, loadRatios } from './compare';
import { decodeUtf8 } from './folder';

const ROWS_SHOWN = 50;
const LONGEST_DIFF_MS = 5000;

const STATES: Record<Exclude<ComparedFile['state'], 'same'>, Wording> = {
  new: { en: 'new here', zh: '本地新增' },
  ahead: { en: 'edited here', zh: '本地已修改' },
  behind: { en: 'edited on the server', zh: '服务器上已修改' },
  diverged: { en: 'edited on both sides', zh: '两边都有修改' },
  absent: { en: 'not pulled', zh: '尚未拉取' },
  deleted_here: { en: 'deleted here', zh: '本地已删除' },
  deleted_there: { en: 'deleted on the server', zh: '服务器上已删除' },
};

type Details = {
  lines?: string[];
  rows?: { added: number; changed: number; removed: number; changes: (RowChange & { columns: string[] })[] };
  error?: string;
};

function linesBetween(theirs: Buffer, mine: Buffer): Details {
  const [before = '', after = ''] = [theirs, mine].map((bytes) => decodeUtf8(bytes).replaceAll('\r\n', '\n'));
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, timeout: LONGEST_DIFF_MS });
  return {
    lines: patch?.hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]),
  };
}

async function rowsBetween(
  theirs: Buffer,
  mine: Buffer,
  { file, kind }: { file: string; kind: CorpusKind },
): Promise<Details | undefined> {
  const [{ readCorpus, readExport }, { countChanges, diffRows }, { recogniseRows }, { changedColumns }] =
    await Promise.all([
      import('./corpus-file'),
      import('@/lib/domain/corpus/diff'),
      import('@/lib/domain/corpus/identity'),
      import('@/lib/domain/corpus/row'),
    ]);
  const [before, after] = [readExport(theirs).rows, readCorpus(file, mine, { kind }).rows];
  recogniseRows(after, before);
  const found = diffRows(before, after);
  if (!found.length && after.every(({ _id }, at) => _id === before[at]?._id)) return;
  const changes = found.map((change) => ({
    ...change,
    columns: changedColumns(change.before ?? {}, change.after ?? {}),
  }));
  return { rows: { ...countChanges(found), changes } };
}

/** Nothing where only the file's format differs. */
async function detailsOf(server: Server, entry: ComparedFile): Promise<Details | undefined> {
  const { local, remote, state } = entry;
  if (!local || state === 'deleted_there') return {};
  const [theirs, mine] = [
    remote ? await contentAt(server, entry, remote.revision) : Buffer.of(),
    fs.readFileSync(local.file),
  ];
  try {
    if (local.noun === 'ratio') {
      const details = linesBetween((await loadRatios()).withComments(theirs, mine, local.id), mine);
      return details.lines?.length === 0 ? undefined : details;
    }
    return local.noun === 'prompt'
      ? linesBetween(theirs, mine)
      : ((await rowsBetween(theirs, mine, local)) ?? (remote ? undefined : {}));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { error: localize(error.details.cause) };
  }
}

function printRows({ added, changed, removed, changes }: NonNullable<Details['rows']>) {
  print(
    changes.length
      ? {
          en: `Rows: ${added} added, ${changed} changed, ${removed} removed`,
          zh: `新增 ${added} 行，修改 ${changed} 行，删除 ${removed} 行`,
        }
      : { en: 'The same rows, in another order', zh: '行的内容相同，顺序不同' },
    'cyan',
  );
  for (const { before, after, columns } of changes.slice(0, ROWS_SHOWN)) {
    const row = before ?? after;
    if (!before || !after) print(`${after ? '+' : '-'} ${row?.input} → ${row?.output}`, after ? 'green' : 'red');
    else {
      print(`~ ${before.input}`);
      for (const column of columns) {
        if (Object.hasOwn(before, column)) print(`  - ${column}: ${before[column]}`, 'red');
        if (Object.hasOwn(after, column)) printSuccess(`  + ${column}: ${after[column]}`);
      }
    }
  }
  const more = changes.length - ROWS_SHOWN;
  if (more > 0)
    print({ en: `… and ${more} more, which --json lists.`, zh: `…另有 ${more} 处，可用 --json 查看全部。` }, 'dim');
}

/** From what the server has saved (−) to the files (+). */
export async function showChanges(server: Server, root: string, names: string[]) {
  const { entries } = await compareWithServer(server, root, names, 'push');
  const described = await mapConcurrently(entries, async (entry) => {
    const { state, noun: type, id, remote } = entry;
    if (state === 'same') return [];
    const details = await detailsOf(server, entry);
    return details
      ? [{ file: relPath(entry.file), type, id, state, revision: remote?.revision, author: remote?.author, ...details }]
      : [];
  });
  const files = described.flat();
  for (const { file, state, revision, author, lines = [], rows, error } of files) {
    const against = revision
      ? localize({ en: `; − is revision ${revision}, by ${author}`, zh: `；− 为 ${author} 保存的修订 ${revision}` })
      : '';
    print(`${file} (${localize(STATES[state])}${lines.length || rows ? against : ''})`, 'bold');
    for (const line of lines) print(line, ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)]);
    if (rows) printRows(rows);
    if (error) print(error, 'red');
    print();
  }
  return { files };
}
