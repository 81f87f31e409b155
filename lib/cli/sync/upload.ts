import fs from 'node:fs';
import path from 'node:path';
import type { Output } from '@/lib/client/routes';
import { Problem } from '@/lib/domain/problem';
import { shellArgument } from '../files';
import type { Client, Server } from '../server';
import { type ComparedFile, type Comparison, compareWithServer, isPinned, loadRatios } from './compare';
import { decodeUtf8, digestOf, emptyProjectError, lockKeyOf } from './folder';
import { clash, clashing, neverPulled, type SyncOptions, type SyncOutcome, skipped, syncFiles } from './outcome';
import { markOf } from './provenance';

/** `person` is signed in, and changes the ratios that the key may not. */
export type PushOptions = SyncOptions & { message?: string; person?: Client };

const LONGEST_MESSAGE = 400;

function savedAs(base: number, revision: number): SyncOutcome {
  if (revision === base) return { result: 'unchanged', revision };
  return {
    result: base ? 'updated' : 'created',
    revision,
    message: { en: `revision ${revision}`, zh: `修订 ${revision}` },
  };
}

async function save(
  comparison: Comparison,
  entry: ComparedFile,
  { message = '', person }: PushOptions,
): Promise<SyncOutcome> {
  const { server, lock, pusher, prompts } = comparison;
  // The server checks the base again, so an edit made since the comparison is safe too.
  const base = entry.remote?.revision ?? 0;
  if (entry.noun === 'ratio') {
    const { bytes, ...saved } = await (await loadRatios()).saveRatio(person ?? server, entry, base, prompts);
    lock.set(lockKeyOf(entry), { ...saved, digest: digestOf(bytes) });
    return savedAs(base, saved.revision);
  }
  const { id, file } = entry;
  const bytes = fs.readFileSync(file);
  const digest = digestOf(bytes);
  const note = message.slice(0, LONGEST_MESSAGE).toWellFormed() || undefined;
  const mark = markOf(base, digest, pusher);
  // A corpus's history shows the name of the imported file.
  const name = [note?.replace(/[/\\]/g, ' '), path.basename(file)].filter(Boolean).join(' · ');
  const saved =
    entry.noun === 'prompt'
      ? await server.call('PUT /prompts/{id}', { id, source: decodeUtf8(bytes), base, note, mark })
      : !bytes.length && !base
        ? await server.call('POST /corpora', { id, kind: entry.kind })
        : ((await server.call('POST /corpora/{id}/import', {
            id,
            kind: entry.kind,
            base,
            mark,
            // The folder's lock says where the file came from, whatever stamp it has.
            overwrite: true,
            file: new File([bytes], name),
          })) as Output<'POST /corpora'>);
  const { revision } = saved;
  if (base && revision > base + 1)
    return {
      result: 'merged',
      revision,
      message: {
        en: 'Somebody saved at the same moment. Run "reins pull" to get their rows.',
        zh: '有人同时保存了修改，请运行“reins pull”获取。',
      },
    };
  lock.set(lockKeyOf(entry), { ...saved, digest });
  return savedAs(base, revision);
}

async function remove(
  { server, lock }: Comparison,
  entry: ComparedFile,
  { force, prune, person }: PushOptions,
): Promise<SyncOutcome> {
  const name = shellArgument(entry.file);
  if (!prune)
    return skipped({
      en: `The file is gone. "reins push --prune" deletes it on the server; "reins pull --force ${name}" brings it back.`,
      zh: `文件已删除。“reins push --prune”会在服务器上删除它，“reins pull --force ${name}”可以恢复文件。`,
    });
  if (!force && !isPinned(entry.pin, entry.remote))
    return clashing({
      en: `${entry.remote?.author} has changed it since. Delete it anyway with "reins push --prune --force ${name}".`,
      zh: `${entry.remote?.author} 之后修改过它。如仍要删除，请运行“reins push --prune --force ${name}”。`,
    });
  if (entry.noun === 'ratio') await (person ?? server).call('DELETE /ratio-definitions/{id}', { id: entry.id });
  else await server.call(entry.noun === 'prompt' ? 'DELETE /prompts/{id}' : 'DELETE /corpora/{id}', { id: entry.id });
  lock.delete(lockKeyOf(entry));
  return { result: 'deleted' };
}

async function pushOne(comparison: Comparison, entry: ComparedFile, options: PushOptions): Promise<SyncOutcome> {
  const { state, remote } = entry;
  if (state === 'deleted_here') return remove(comparison, entry, options);
  if (state === 'new' || state === 'ahead' || options.force) return save(comparison, entry, options);
  if (state === 'deleted_there') {
    const name = shellArgument(entry.file);
    const message = {
      en: `It was deleted on the server. "reins push --force ${name}" makes it again; "reins pull --prune" removes the file.`,
      zh: `它已在服务器上被删除。“reins push --force ${name}”可以重新创建，“reins pull --prune”会删除本地文件。`,
    };
    return { result: entry.pin?.digest === entry.local?.digest ? 'skipped' : 'clash', message };
  }
  const saved = {
    en: `${remote?.author} has saved revision ${remote?.revision}.`,
    zh: `${remote?.author} 保存了修订 ${remote?.revision}。`,
  };
  if (state === 'behind')
    return skipped({ en: `${saved.en} "reins pull" brings it.`, zh: `${saved.zh}运行“reins pull”即可获取。` });
  if (!entry.base) return neverPulled(entry);
  return clash(entry, {
    en: `${saved.en} "reins pull" merges it with your edit, unless you both changed the same place.`,
    zh: `${saved.zh}只要改的不是同一处，“reins pull”就能把它与你的修改合并。`,
  });
}

/** A key that may not change a ratio still pushes everything else. */
function ratioRefusal(entry: ComparedFile, error: unknown): SyncOutcome {
  if (entry.noun !== 'ratio' || !(error instanceof Problem)) throw error;
  const { cause } = error.details;
  if (['stale_base', 'already_exists', 'removed'].includes(error.code))
    return clashing({
      en: 'Somebody changed it during the push. Push again.',
      zh: '推送期间有人修改了它，请重新推送。',
    });
  if (error.status !== 403) throw error;
  const command = `reins push --email <email>${entry.local ? '' : ' --prune'} ${shellArgument(entry.file)}`;
  const message = {
    en: `${cause.en} A person who may release can run "${command}", or make the change in the panel.`,
    zh: `${cause.zh}请由有发布权限的成员运行“${command}”，或在面板中修改。`,
  };
  return { result: 'refused', message };
}

export async function pushFolder(server: Server, root: string, names: string[], options: PushOptions) {
  const comparison = await compareWithServer(server, root, names, 'push');
  const entries = comparison.entries.filter(({ state }) => state !== 'absent');
  if (!entries.length) throw emptyProjectError(root);
  return syncFiles({ ...comparison, entries }, { en: 'Pushing', zh: '正在推送' }, (entry) =>
    pushOne(comparison, entry, options).catch((error) => ratioRefusal(entry, error)),
  );
}
