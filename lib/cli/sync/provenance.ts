// A CI job pushes but commits no lock file, so the lock lags. A push therefore leaves a mark on its revision,
// by which a later one tells this repository's own revisions from edits made elsewhere.
import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
import path from 'node:path';
import { digestOf, LOCK_FILE } from './folder';

export type PushedRevision = { revision: number; fingerprint: string; mark: string | null; createdAt: string };

/** Where pushes come from: `line` stands for the key and the branch, and `time` is that of the commit. */
export type PushOrigin = { line: string; time: number; lacksHistory: boolean };

const MOST_COMMITS = 50;
const MARK = /^(\d+)-([\da-f]{16})(?:-([\da-f]{8})-(\d+))?$/;

export const markOf = (base: number, digest: string, pusher?: PushOrigin) =>
  [base, digest, ...(pusher ? [pusher.line, pusher.time] : [])].join('-');

/** Nothing for an edit made elsewhere, or for a push that the server merged with one. */
export function readMark({ mark, revision }: PushedRevision) {
  const [, base, digest = '', line, time] = MARK.exec(mark ?? '') ?? [];
  return base === '0' || Number(base) === revision - 1 ? { digest, line, time: Number(time) } : undefined;
}

function git(cwd: string, ...args: string[]): Buffer | undefined {
  const { status, stdout } = spawnSync('git', ['--literal-pathspecs', ...args], { cwd, maxBuffer: 1 << 28 });
  return status === 0 ? stdout : undefined;
}

/** Nothing for a person's edits that are in no commit: no later commit can be taken to hold them. */
export function pushOriginOf(root: string, key: string): PushOrigin | undefined {
  const { CI, GITHUB_HEAD_REF, CI_COMMIT_BRANCH, CI_MERGE_REQUEST_SOURCE_BRANCH_NAME } = process.env;
  const head = git(root, 'rev-parse', '--is-shallow-repository', '--abbrev-ref', 'HEAD');
  const isCommitted = () =>
    git(root, 'status', '--porcelain', '--', '.')
      ?.toString()
      .split('\n')
      .every((line) => !line || line.endsWith(LOCK_FILE));
  if (!CI && !isCommitted()) return;
  const [shallow = 'true', checkedOut = 'HEAD'] = head?.toString().split('\n') ?? [];
  // These services check out a commit, not a branch.
  const named = GITHUB_HEAD_REF || CI_MERGE_REQUEST_SOURCE_BRANCH_NAME || CI_COMMIT_BRANCH;
  const branch = (checkedOut === 'HEAD' && named) || checkedOut;
  return {
    line: hash('sha256', `push\n${key}\n${branch}`).slice(0, 8),
    time: Number(git(root, 'log', '-1', '--no-show-signature', '--format=%ct')?.toString()) || 0,
    lacksHistory: shallow === 'true',
  };
}

/** The file as each commit of this branch had it after `pinned` was saved, the latest first. */
export function* committedSince(file: string, pinned?: PushedRevision): Generator<Buffer> {
  const name = `./${path.basename(file)}`;
  const since = pinned ? [`--since=${pinned.createdAt.replace(/\.\d+/, '')}`] : [];
  const log = git(path.dirname(file), 'log', `-${MOST_COMMITS}`, ...since, '--format=%H', '--', name);
  for (const commit of log?.toString().match(/^[\da-f]{40,}$/gm) ?? []) {
    const content = git(path.dirname(file), 'cat-file', 'blob', `${commit}:${name}`);
    if (content) yield content;
  }
}

/**
 * The latest of these pushes whose file was committed on this branch after `pinned` was saved. An older commit does
 * not count: a push of that content is somebody's revert.
 */
function latestCommitted(file: string, pushes: PushedRevision[], pinned?: PushedRevision): number {
  let latest = 0;
  for (const content of committedSince(file, pinned)) {
    const digest = digestOf(content);
    latest = Math.max(latest, pushes.find((push) => readMark(push)?.digest === digest)?.revision ?? 0);
    if (latest === pushes[0]?.revision) break;
  }
  return latest;
}

/**
 * The latest revision that this file descends from. `since` holds those after `pinned`, the latest first. Where git has
 * no history to ask, an unbroken run of pushes by this key from earlier commits of this branch counts as the file's own.
 */
export function baseRevisionOf(
  file: string,
  pinned: PushedRevision | undefined,
  since: PushedRevision[],
  pusher?: PushOrigin,
): number {
  const locked = pinned?.revision ?? 0;
  const pushes = since.filter(readMark);
  if (!pushes.length) return locked;
  let base = Math.max(locked, latestCommitted(file, pushes, pinned));
  if (!pusher?.lacksHistory) return base;
  for (const later of since.filter(({ revision }) => revision > base).reverse()) {
    const mark = readMark(later);
    if (mark?.line !== pusher.line || mark.time > pusher.time) break;
    base = later.revision;
  }
  return base;
}
