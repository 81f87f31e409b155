import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { Pin, pinKey } from '@/lib/domain/release/changes';

/** Finds, for each of these releases, the pins that have been saved differently since. */
export async function pinsBehind(db: Transaction, project: string, releases: Release[]) {
  const query = (kind: Pin['kind']) => {
    const ids = releases.flatMap(({ contents }) => contents.filter((pin) => pin.kind === kind).map(({ id }) => id));
    return { where: { project, id: { in: [...new Set(ids)] } }, select: { id: true, fingerprint: true } };
  };
  const heads = {
    prompt: await db.prompt.findMany(query('prompt')),
    corpus: await db.corpus.findMany(query('corpus')),
    plugin: await db.plugin.findMany(query('plugin')),
  };
  const saved = new Map(
    Pin.shape.kind.options.flatMap((kind) =>
      heads[kind].map(({ id, fingerprint }) => [pinKey({ kind, id }), fingerprint]),
    ),
  );
  return ({ contents }: Release) =>
    contents.filter((pin) => (saved.get(pinKey(pin)) ?? pin.fingerprint) !== pin.fingerprint);
}

/** Every release that serves or is on its way, with what has been saved since it was opened. */
export async function readActive(db: Transaction, project: string, prompts?: string[]) {
  const releases = await db.release.findMany({
    where: { project, prompt: prompts && { in: prompts }, state: { in: ['review', 'canary', 'live'] } },
    orderBy: { number: 'desc' },
  });
  const behind = await pinsBehind(db, project, releases);
  return releases.map((release) => ({ ...release, behind: behind(release) }));
}
