import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { reportFailure, usageError } from '../failure';
import { printReleaseState } from '../releases';
import type { Server } from '../server';
import { isJsonOnly, print, printJson, printWarning } from '../terminal';
import { FOLDERS, lockKeyOf, pickFiles, type Synced, scan, yamlFilesIn } from './folder';
import { type PushOptions, pushFolder } from './upload';

const LOOK_MS = 150;
const RETRY_MS = 5000;

/** Polled, since editors save by renaming and folders come and go, which watchers lose track of. */
function stampOf(root: string): string {
  try {
    const folders = FOLDERS.map((name) => path.join(root, name)).filter(fs.existsSync);
    const files = folders.flatMap((folder) =>
      fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => path.join(folder, name)),
    );
    return [...files, ...yamlFilesIn(root)]
      .map((file) => `${file} ${fs.statSync(file, { throwIfNoEntry: false })?.ctimeMs}`)
      .join('\n');
  } catch {
    return '';
  }
}

/** The prompts that were saved, and the live ones that reach something that was. */
async function promptsToReload(server: Server, saved: { type: Synced['noun']; id: string }[]) {
  const environment = await server.environment();
  const live = await server.list('GET /releases', { environment, state: 'live' });
  const prompts = new Set<string>();
  for (const { type, id } of saved.filter(({ type }) => type !== 'ratio')) {
    const users =
      type === 'prompt'
        ? (await server.call('GET /prompts/{id}', { id })).usedBy
        : (await server.call('GET /corpora/{id}', { id })).prompts;
    const served = live.map(({ prompt }) => prompt).filter((prompt) => prompt === id || users.includes(prompt));
    // A fragment or a route's target is not put live by itself.
    for (const prompt of type === 'prompt' && !users.length ? [id] : served) prompts.add(prompt);
  }
  return prompts;
}

async function reload(server: Server, prompt: string) {
  const { id, state } = await server.call('POST /releases', { prompt, environment: await server.environment() });
  if (state !== 'review') return [];
  const release = await server.call('POST /releases/{id}/start', { id });
  printReleaseState(release);
  return [{ id, prompt, state: release.state, bundle: release.bundle }];
}

export async function watchFolder(server: Server, root: string, names: string[], options: PushOptions): Promise<never> {
  const environment = await server.environment();
  if (environment === 'production' || options.force || options.prune)
    throw usageError(
      {
        en: '--watch works neither on production, nor with --force or --prune.',
        zh: '--watch 不能用于 production 环境，也不能与 --force 或 --prune 同用。',
      },
      { en: 'Use it alone, with a key for staging.', zh: '请使用 staging 环境的密钥，并去掉这些选项。' },
    );
  // At first everything is put live. Later, a prompt that could not be stays here until it can.
  const pending = new Map(
    pickFiles(root, scan(root, names), names).map((file) => [lockKeyOf(file), { type: file.noun, id: file.id }]),
  );

  async function round() {
    const { files } = await pushFolder(server, root, names, options);
    for (const { type, id, result } of files)
      if (result === 'created' || result === 'updated') pending.set(lockKeyOf({ noun: type, id }), { type, id });
    const releases = [];
    // A ratio is in no bundle.
    if (!files.some(({ type, result }) => type !== 'ratio' && (result === 'clash' || result === 'refused'))) {
      const saved = files.filter(
        ({ type, id, result }) => result !== 'skipped' && pending.has(lockKeyOf({ noun: type, id })),
      );
      const outcomes = await Promise.allSettled(
        [...(await promptsToReload(server, saved))].map((prompt) => reload(server, prompt)),
      );
      for (const outcome of outcomes) {
        if (outcome.status === 'fulfilled') releases.push(...outcome.value);
        else reportFailure(outcome.reason);
      }
      if (outcomes.every(({ status }) => status === 'fulfilled')) pending.clear();
    } else printWarning({ en: `${environment} was not reloaded.`, zh: `${environment} 没有更新。` });
    if (isJsonOnly) printJson({ files: files.filter(({ result }) => result !== 'unchanged'), releases }, 0);
  }

  print(
    {
      en: `Each save goes live in ${environment}. Ctrl+C ends it.`,
      zh: `每次保存都会在 ${environment} 上线，按 Ctrl+C 结束。`,
    },
    'dim',
  );
  let [seen, pushed] = [stampOf(root), ''];
  for (;;) {
    const stamp = stampOf(root);
    // Only once the files have stood still, so that half a save is not sent.
    if (stamp === seen && stamp !== pushed) {
      pushed = stamp;
      await round().catch(async (error) => {
        if (reportFailure(error) !== 'server') return;
        pushed = '';
        await sleep(RETRY_MS);
      });
    }
    seen = stamp;
    await sleep(LOOK_MS);
  }
}
