// A CI job pushes but commits no lock file, so the lock lags. A push therefore leaves a mark in its revision's note,
// by which a later one tells this repository's own revisions from edits made elsewhere.
import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import path from 'node:path';
import { digestOf } from './folder';

export type Revision = { revision: number; fingerprint: string; note: string | null; createdAt: string };

const MOST_COMMITS = 50;
const MARK = /\(reins push (\d+)-([\da-f]{16})-([\da-f]{6})\)/;

const tagOf = (key: string) => hash('sha256', `push\n${key}`).slice(0, 6);

export const markOf = (base: number, digest: string, key: string) => `(reins push ${base}-${digest}-${tagOf(key)})`;

/** Nothing for an edit made elsewhere, or for a push that the server merged with one. */
export function readMark({ note, revision }: Revision) {
  const [, base, digest = '', tag] = MARK.exec(note ?? '') ?? [];
  return base === '0' || Number(base) === revision - 1 ? { digest, tag } : undefined;
}

function git(file: string, ...args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync('git', ['--literal-pathspecs', ...args], {
    cwd: path.dirname(file),
    maxBuffer: 1 << 28,
  });
  return status === 0 ? stdout : undefined;
}

/**
 * The latest of these pushes whose file was committed on this branch after `pinned` was saved. An older commit does
 * not count: a push of that content is somebody's revert.
 */
function latestCommitted(file: string, pushes: Revision[], pinned?: Revision): number {
  const name = `./${path.basename(file)}`;
  const since = pinned ? [`--since=${pinned.createdAt.replace(/\.\d+/, '')}`] : [];
  const log = git(file, 'log', `-${MOST_COMMITS}`, ...since, '--format=%H', '--', name);
  const commits = log?.toString().match(/^[\da-f]{40,}$/gm) ?? [];
  let latest = 0;
  for (const commit of commits) {
    const content = git(file, 'cat-file', 'blob', `${commit}:${name}`);
    const digest = content && digestOf(content);
    latest = Math.max(latest, pushes.find((push) => readMark(push)?.digest === digest)?.revision ?? 0);
    if (latest === pushes[0]?.revision) break;
  }
  return latest;
}

function lacksHistory(file: string) {
  const shallow = git(file, 'rev-parse', '--is-shallow-repository');
  return shallow ? shallow.includes('true') : Boolean(process.env.CI);
}

/**
 * The latest revision that this file descends from. `since` holds those after `pinned`, the latest first.
 * Where git has no history to ask, an unbroken run of pushes by `key` counts as the file's own.
 */
export function baseOf(file: string, pinned: Revision | undefined, since: Revision[], key?: string): number {
  const locked = pinned?.revision ?? 0;
  const pushes = since.filter(readMark);
  if (!pushes.length) return locked;
  let base = Math.max(locked, latestCommitted(file, pushes, pinned));
  if (!key || base === since[0]?.revision || !lacksHistory(file)) return base;
  for (const later of since.filter(({ revision }) => revision > base).reverse()) {
    if (readMark(later)?.tag !== tagOf(key)) break;
    base = later.revision;
  }
  return base;
}
