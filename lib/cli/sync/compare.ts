import fs from 'node:fs';
import path from 'node:path';
import { Problem } from '@/lib/domain/problem';
import { withPaths } from '@/lib/domain/project-files/layout';
import { mapConcurrently } from '../parallel';
import { ignoreNotFound, type Server } from '../server';
import { digestOf, type LocalFile, lockKeyOf, pickFiles, type Synced, scan } from './folder';
import { type LockEntry, readLock, type SyncLock } from './lock';
import {
  baseRevisionOf,
  committedSince,
  type PushedRevision,
  type PushOrigin,
  pushOriginOf,
  readMark,
} from './provenance';

type Saved = Pick<PushedRevision, 'revision' | 'fingerprint'>;
export type Remote = Saved & { author: string };
type Sides = Synced & { file: string; local?: LocalFile; remote?: Synced & Remote; pin?: LockEntry };

/** `absent` was never pulled. `base` is the revision that the file started from, or 0 if none is known. */
type SyncState = {
  state: 'same' | 'new' | 'ahead' | 'behind' | 'diverged' | 'absent' | 'deleted_here' | 'deleted_there';
  base: number;
};
export type ComparedFile = Sides & SyncState;
export type Comparison = {
  root: string;
  server: Server;
  lock: SyncLock;
  entries: ComparedFile[];
  /** The id of every prompt, here or on the server. */
  prompts: string[];
  pusher?: PushOrigin;
};

/** It brings YAML and zod, which a project without ratios does not wait for. */
export const loadRatios = () => import('./ratios');

const MOST_REVISIONS = 1000;

export const isPinned = (pin: LockEntry | undefined, other: Saved | undefined) =>
  !!pin && pin.revision === other?.revision && pin.fingerprint === other.fingerprint;

/** The file that the server holds for a revision. */
export async function contentAt(
  server: Server,
  { noun, id }: Synced,
  revision: number,
  format: 'jsonl' | 'csv' | 'xlsx' = 'jsonl',
) {
  if (noun === 'ratio') return (await loadRatios()).ratioFileAt(server, id, revision);
  if (noun === 'corpus')
    return (await server.fetchFile('GET /corpora/{id}/export', { id, revision, format, plain: true })).bytes;
  return Buffer.from((await server.call('GET /prompts/{id}/revisions/{number}', { id, number: revision })).source);
}

async function* revisionsOf(server: Server, { noun, id }: Synced): AsyncGenerator<PushedRevision> {
  if (noun === 'ratio') return yield* await (await loadRatios()).ratioHistory(server, id);
  const route = noun === 'prompt' ? 'GET /prompts/{id}/revisions' : 'GET /corpora/{id}/revisions';
  for await (const item of server.each(route, { id, limit: 50 }))
    yield { ...item, revision: 'number' in item ? item.number : item.revision };
}

/** The revisions down to the pinned one. A pin from another server matches none. */
async function historyOf(server: Server, { pin, ...item }: Sides) {
  const since: PushedRevision[] = [];
  for await (const revision of revisionsOf(server, item)) {
    if (isPinned(pin, revision)) return { since, pinned: revision };
    if (since.push(revision) === MOST_REVISIONS) break;
  }
  return { since };
}

async function wasHere(server: Server, sides: Sides) {
  const { noun, id, pin } = sides;
  if (!pin) return false;
  if (noun === 'ratio') return !!(await historyOf(server, sides)).pinned;
  const { revision } = pin;
  const found = await (noun === 'prompt'
    ? server.call('GET /prompts/{id}/revisions/{number}', { id, number: revision })
    : server.call('GET /corpora/{id}/revisions/{revision}', { id, revision })
  ).catch(ignoreNotFound);
  return found?.fingerprint === pin.fingerprint;
}

/** A test of whether the file equals a revision: a prompt by its text, comments included, and others by content. */
async function matcher(server: Server, local: LocalFile) {
  if (local.noun === 'prompt')
    return async ({ revision }: Saved) => digestOf(await contentAt(server, local, revision)) === local.digest;
  if (local.noun === 'ratio') {
    const own = (await loadRatios()).fingerprintIn(fs.readFileSync(local.file), local.id);
    return ({ fingerprint }: Saved) => fingerprint === own;
  }
  const { fingerprintOf, readCorpus } = await import('./corpus-file');
  try {
    const own = fingerprintOf(readCorpus(local.file, fs.readFileSync(local.file), { kind: local.kind }).rows);
    return ({ fingerprint }: Saved) => fingerprint === own;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return () => false;
  }
}

/**
 * A ratio's saves carry no mark, so they are known in git's history by what they say. Each commit stands for one save,
 * in order: a later save of the same content is somebody's revert in the panel.
 */
async function baseOfRatio({ file, id }: LocalFile, since: PushedRevision[], pinned?: PushedRevision) {
  const { fingerprintIn } = await loadRatios();
  let base = pinned;
  for (const content of [...committedSince(file, pinned)].reverse()) {
    const [own, after] = [fingerprintIn(content, id), base?.revision ?? 0];
    if (own !== base?.fingerprint)
      base = since.findLast(({ revision, fingerprint }) => revision > after && fingerprint === own) ?? base;
  }
  return base?.revision ?? 0;
}

async function ratiosOn(server: Server) {
  // An older server has none.
  const { items = [] } = (await server.call('GET /ratio-definitions', {}).catch(ignoreNotFound)) ?? {};
  const latest = await mapConcurrently(items, async ({ id }) =>
    (await (await loadRatios()).ratioHistory(server, id))
      .slice(0, 1)
      .map((save) => ({ ...save, id, noun: 'ratio' as const })),
  );
  return latest.flat();
}

async function syncStateOf(server: Server, sides: Sides, pusher?: PushOrigin): Promise<SyncState> {
  const { local, remote, pin } = sides;
  if (!remote) return { state: (await wasHere(server, sides)) ? 'deleted_there' : 'new', base: 0 };
  const base = remote.revision;
  if (!local) return { state: (await wasHere(server, sides)) ? 'deleted_here' : 'absent', base };
  // The server refuses this push, and says why.
  if (local.noun === 'corpus' && remote.noun === 'corpus' && local.kind !== remote.kind)
    return { state: 'ahead', base };
  if (isPinned(pin, remote)) return { state: pin?.digest === local.digest ? 'same' : 'ahead', base };

  const equals = await matcher(server, local);
  if (await equals(remote)) return { state: 'same', base };
  const { since, pinned } = await historyOf(server, sides);
  const start =
    local.noun === 'ratio'
      ? await baseOfRatio(local, since, pinned)
      : baseRevisionOf(local.file, pinned, since, pusher);
  if (start === base) return { state: 'ahead', base };
  const from = [...since, pinned].find((each) => each?.revision === start);
  const isUnedited =
    (from && from === pinned && pin?.digest === local.digest) ||
    since.some((later) => later.revision >= start && readMark(later)?.digest === local.digest) ||
    (from && (await equals(from)));
  return { state: isUnedited ? 'behind' : 'diverged', base: start };
}

/** Sets the folder's files against what the server has saved. Only a push may trust its own key's revisions. */
export async function compareWithServer(
  server: Server,
  root: string,
  names: string[],
  direction: 'push' | 'pull',
): Promise<Comparison> {
  const [prompts, corpora, ratios] = await Promise.all([
    server.list('GET /prompts', { archived: 'true' }),
    server.list('GET /corpora', {}),
    ratiosOn(server),
  ]);
  const lock = readLock(root);
  const pusher = direction === 'push' ? pushOriginOf(root, server.key) : undefined;
  const all = new Map<string, Sides>();
  for (const remote of withPaths([
    ...prompts.map((prompt) => ({ ...prompt, noun: 'prompt' as const })),
    ...corpora.map((corpus) => ({ ...corpus, noun: 'corpus' as const })),
    ...ratios,
  ]))
    all.set(lockKeyOf(remote), { ...remote, file: path.join(root, remote.path), remote });
  for (const local of scan(root, names))
    all.set(lockKeyOf(local), { ...local, local, remote: all.get(lockKeyOf(local))?.remote });
  for (const key of lock.keys()) if (!all.has(key)) lock.delete(key);

  const entries = await mapConcurrently(pickFiles(root, [...all.values()], names), async (found) => {
    const sides = { ...found, pin: lock.get(lockKeyOf(found)) };
    return { ...sides, ...(await syncStateOf(server, sides, pusher)) };
  });
  const known = [...all.values()].flatMap(({ noun, id }) => (noun === 'prompt' ? id : []));
  return { root, server, lock, entries, prompts: known, pusher };
}
