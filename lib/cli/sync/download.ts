import fs from 'node:fs';
import path from 'node:path';
import { relPath, replaceFile, shellArgument } from '../files';
import type { Server } from '../server';
import { type ComparedFile, type Comparison, compareWithServer, contentAt, loadRatios, type Remote } from './compare';
import { digestOf, lockKeyOf } from './folder';
import { clash, clashing, neverPulled, type SyncOptions, type SyncOutcome, skipped, syncFiles } from './outcome';

/** A workbook's other sheets and a document's layout are not on the server, so such a file is not rewritten unasked. */
const formatOf = ({ noun, local }: ComparedFile) =>
  noun !== 'corpus' || !local ? 'jsonl' : (['csv', 'jsonl'] as const).find((format) => format === local.extension);

/** False if the file was saved since it was compared. */
function writeIfUntouched({ file, local }: ComparedFile, content: Uint8Array | string, target = file) {
  if ((fs.existsSync(file) ? digestOf(fs.readFileSync(file)) : undefined) !== local?.digest) return false;
  replaceFile(target, content);
  if (target !== file) fs.rmSync(file);
  return true;
}

const savedMeanwhile = clashing({
  en: 'The file changed during the pull, and was left alone. Pull again.',
  zh: '拉取期间文件发生了变化，因此没有改动它。请重新拉取。',
});

async function take({ server, lock }: Comparison, entry: ComparedFile, remote: Remote): Promise<SyncOutcome> {
  const { revision } = remote;
  const format = formatOf(entry) ?? (entry.local?.extension === 'xlsx' ? 'xlsx' : undefined);
  const target = format ? entry.file : path.format({ ...path.parse(entry.file), base: undefined, ext: '.jsonl' });
  const saved = await contentAt(server, entry, revision, format);
  const content =
    entry.noun === 'ratio' && entry.local
      ? (await loadRatios()).withComments(saved, fs.readFileSync(entry.file), entry.id)
      : saved;
  if (!writeIfUntouched(entry, content, target)) return savedMeanwhile;
  lock.set(lockKeyOf(entry), { ...remote, digest: digestOf(content) });
  const moved = format ? '' : ` → ${relPath(target)}`;
  const message = {
    en: `revision ${revision}, by ${remote.author}${moved}`,
    zh: `修订 ${revision}（${remote.author}）${moved}`,
  };
  return { result: entry.local ? 'updated' : 'created', revision, message };
}

async function merge(
  { server, lock }: Comparison,
  entry: ComparedFile,
  remote: Remote,
  format: 'csv' | 'jsonl',
): Promise<SyncOutcome> {
  const { revision, author } = remote;
  const { mergeCorpus, mergePrompt } = await import('./merge');
  const [base, theirs] = await Promise.all([contentAt(server, entry, entry.base), contentAt(server, entry, revision)]);
  const sides = { base, theirs, mine: fs.readFileSync(entry.file) };
  const merged =
    entry.noun === 'ratio'
      ? (await loadRatios()).mergeRatio(sides, entry.id)
      : entry.noun === 'prompt'
        ? mergePrompt(sides)
        : mergeCorpus(sides, entry.kind, format);
  if (merged === undefined)
    return clash(entry, {
      en: `Your edit and revision ${revision}, by ${author}, cannot be merged.`,
      zh: `你的修改与 ${author} 保存的修订 ${revision} 无法自动合并。`,
    });
  if (!writeIfUntouched(entry, merged)) return savedMeanwhile;
  lock.set(lockKeyOf(entry), { ...remote, digest: digestOf(theirs) });
  const message = {
    en: `your edit, on top of revision ${revision} by ${author}`,
    zh: `你的修改已合并到 ${author} 的修订 ${revision} 之上`,
  };
  return { result: 'merged', revision, message };
}

function remove({ lock }: Comparison, entry: ComparedFile, { force, prune }: SyncOptions): SyncOutcome {
  if (!prune)
    return skipped({
      en: 'It was deleted on the server. "reins pull --prune" removes the file.',
      zh: '它已在服务器上被删除。“reins pull --prune”会删除本地文件。',
    });
  if (!force && entry.pin?.digest !== entry.local?.digest)
    return clashing({
      en: `It was deleted on the server, but you have edited it. Delete the file yourself, or run "reins push --force ${shellArgument(entry.file)}".`,
      zh: `它已在服务器上被删除，但你在本地修改过。请自行删除文件，或运行“reins push --force ${shellArgument(entry.file)}”。`,
    });
  fs.rmSync(entry.file);
  lock.delete(lockKeyOf(entry));
  return { result: 'deleted' };
}

async function pullOne(comparison: Comparison, entry: ComparedFile, options: SyncOptions): Promise<SyncOutcome> {
  const { state, remote } = entry;
  if (state === 'deleted_there') return remove(comparison, entry, options);
  if (remote && (options.force || state === 'absent')) return take(comparison, entry, remote);
  if (!remote || state === 'ahead') return skipped({ en: 'Your edit is not pushed yet.', zh: '本地的修改尚未推送。' });
  if (state === 'deleted_here') {
    const command = `reins pull --force ${shellArgument(entry.file)}`;
    return skipped({
      en: `You deleted it. "${command}" brings it back.`,
      zh: `你已删除此文件。“${command}”可以恢复。`,
    });
  }
  if (!entry.base && state === 'diverged') return neverPulled(entry);
  const format = formatOf(entry);
  if (!format)
    return clash(entry, {
      en: `${remote.author} has saved revision ${remote.revision}, and writing that here would lose the file's own layout.`,
      zh: `${remote.author} 保存了修订 ${remote.revision}，写入此文件会丢失它原有的排版。`,
    });
  return state === 'behind' ? take(comparison, entry, remote) : merge(comparison, entry, remote, format);
}

export async function pullFolder(server: Server, root: string, names: string[], options: SyncOptions) {
  const comparison = await compareWithServer(server, root, names, 'pull');
  return syncFiles(comparison, { en: 'Pulling', zh: '正在拉取' }, (entry) => pullOne(comparison, entry, options));
}
