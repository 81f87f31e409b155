import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { exitReasonOf, exitWith, formatPosition } from '../failure';
import { relPath, shellArgument } from '../files';
import { mapConcurrently } from '../parallel';
import { localize, print, type TerminalStyle, type TerminalText, warn, withProgress } from '../terminal';
import type { ComparedFile, Comparison } from './compare';
import { lockKeyOf } from './folder';
import { writeLock } from './lock';

const RESULTS = {
  created: { en: 'created', zh: '已新建', tone: 'green' },
  updated: { en: 'updated', zh: '已更新', tone: 'green' },
  merged: { en: 'merged ', zh: '已合并', tone: 'green' },
  deleted: { en: 'deleted', zh: '已删除', tone: 'yellow' },
  skipped: { en: 'skipped', zh: '已跳过', tone: 'yellow' },
  clash: { en: 'clash  ', zh: '有冲突', tone: 'red' },
  refused: { en: 'refused', zh: '被拒绝', tone: 'red' },
} satisfies Record<string, Wording & { tone: TerminalStyle }>;

export type SyncOutcome = {
  result: keyof typeof RESULTS | 'unchanged';
  revision?: number;
  message?: TerminalText;
  errors?: { line?: number; column?: number; message: string }[];
};
export type SyncOptions = { force?: boolean; prune?: boolean };

export const skipped = (message: Wording): SyncOutcome => ({ result: 'skipped', message });
export const clashing = (message: Wording): SyncOutcome => ({ result: 'clash', message });

export function clash({ file, remote }: ComparedFile, cause: Wording): SyncOutcome {
  const name = shellArgument(file);
  const message = {
    en: `${cause.en} See "reins diff ${name}", then keep yours with "reins push --force ${name}" or take theirs with "reins pull --force ${name}".`,
    zh: `${cause.zh}请先用“reins diff ${name}”查看，再用“reins push --force ${name}”保留本地内容，或用“reins pull --force ${name}”采用服务器内容。`,
  };
  return { result: 'clash', revision: remote?.revision, message };
}

export const neverPulled = (entry: ComparedFile) =>
  clash(entry, {
    en: `The server has another "${entry.id}", saved by ${entry.remote?.author}, which this file did not come from.`,
    zh: `服务器上已有 ${entry.remote?.author} 保存的“${entry.id}”，而此文件并非从它拉取而来。`,
  });

/** What is wrong with one file does not stop the others. Losing the server does. */
function refusal(error: unknown): SyncOutcome {
  if (!(error instanceof Problem) || ['access', 'server'].includes(exitReasonOf(error))) throw error;
  const { cause, fix, errors = [] } = error.details;
  const message = [cause, fix ?? []].flat().map(localize).join(' ');
  const placed = errors.filter(({ line }) => line).map((fault) => ({ ...fault, message: localize(fault.message) }));
  return { result: exitReasonOf(error) === 'clash' ? 'clash' : 'refused', message, errors: placed };
}

function printOutcome(file: string, { result, message, errors = [] }: SyncOutcome) {
  if (result === 'unchanged') return;
  const write = result === 'clash' || result === 'refused' ? warn : print;
  const details = message && !errors.length ? `  ${localize(message)}` : '';
  write(`${localize(RESULTS[result])}  ${file}${details}`, RESULTS[result].tone);
  for (const error of errors) write(`${formatPosition(file, error)}: ${error.message}`);
}

/** Takes each file that differs through `settle`, records the new bases, and reports. */
export async function syncFiles(
  { root, lock, entries }: Comparison,
  label: Wording,
  settle: (entry: ComparedFile) => Promise<SyncOutcome>,
) {
  const outcomes = new Map<ComparedFile, SyncOutcome>();
  const differing = entries.filter(({ state }) => state !== 'same');
  for (const { state, local, remote } of entries)
    if (state === 'same' && local && remote) lock.set(lockKeyOf(local), { ...remote, digest: local.digest });

  await withProgress(label, async (report) => {
    // A prompt can only state a range for a ratio that exists, and a corpus only be deleted once no prompt uses it.
    for (const noun of ['ratio', 'prompt', 'corpus'])
      await mapConcurrently(
        differing.filter((entry) => entry.noun === noun),
        async (entry) => report(outcomes.set(entry, await settle(entry).catch(refusal)).size, differing.length),
      );
  }).finally(() => writeLock(root, lock));

  const files = entries.map((entry) => {
    const outcome: SyncOutcome = outcomes.get(entry) ?? { result: 'unchanged', revision: entry.remote?.revision };
    printOutcome(relPath(entry.file), outcome);
    return {
      file: relPath(entry.file),
      type: entry.noun,
      id: entry.id,
      ...outcome,
      message: outcome.message && localize(outcome.message),
    };
  });
  const count = (...results: SyncOutcome['result'][]) => files.filter(({ result }) => results.includes(result)).length;
  if (count('refused')) exitWith('failed');
  if (count('clash')) exitWith('clash');
  return { files, changed: count('created', 'updated', 'merged', 'deleted'), failed: count('clash', 'refused') };
}
