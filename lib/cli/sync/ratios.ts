// Own ratios have no revisions on the server. The audit log has each save, which serves as one.
import fs from 'node:fs';
import { fingerprint } from '@/lib/domain/fingerprint';
import { isSameValue, mergeFormFields } from '@/lib/domain/merge/fields';
import { Problem } from '@/lib/domain/problem';
import { readRatioFile, unknownPrompts, writeRatioFile } from '@/lib/domain/project-files/ratio-file';
import { locateFindings } from '@/lib/domain/prompt/compile';
import { RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { formatPosition } from '../failure';
import { relPath } from '../files';
import type { Client } from '../server';
import { localize, printWarning } from '../terminal';
import { decodeUtf8 } from './folder';
import type { PushedRevision } from './provenance';

export type RatioRevision = PushedRevision & { author: string; settings: RatioSettings };

const SAVES = ['ratio.defined', 'ratio.changed'];

export const fingerprintOfRatio = (settings: RatioSettings) => fingerprint('ratio', settings);

/** Each save under this id, the latest first, those before a removal too. */
export async function ratioHistory(server: Client, id: string): Promise<RatioRevision[]> {
  const saves = (await server.list('GET /audit', { subject: `ratio:${id}` })).filter(({ action }) =>
    SAVES.includes(action),
  );
  return saves.map(({ after, actorName, at }, back) => {
    const settings = after as RatioSettings;
    const revision = saves.length - back;
    return {
      revision,
      fingerprint: fingerprintOfRatio(settings),
      mark: null,
      createdAt: at,
      author: actorName ?? 'Reins',
      settings,
    };
  });
}

export async function ratioFileAt(server: Client, id: string, revision: number) {
  const { settings } = (await ratioHistory(server, id)).at(-revision) as RatioRevision;
  return Buffer.from(writeRatioFile(settings));
}

/** Nothing for a file that has a fault. */
export function settingsIn(bytes: Buffer, id: string): RatioSettings | undefined {
  try {
    return readRatioFile(decodeUtf8(bytes), id);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
  }
}

export function fingerprintIn(bytes: Buffer, id: string) {
  const settings = settingsIn(bytes, id);
  return settings && fingerprintOfRatio(settings);
}

/** The server's definition in the file's own layout, since the server keeps no comments. */
export function withComments(theirs: Buffer, mine: Buffer, id: string): Buffer {
  const [wanted, settings] = [settingsIn(theirs, id), settingsIn(mine, id)];
  if (!wanted || !settings) return theirs;
  return isSameValue(wanted, settings)
    ? mine
    : Buffer.from(writeRatioFile(wanted, { source: decodeUtf8(mine), settings }));
}

/** Lists merge by item. Nothing where both changed the same field, or the two changes do not go together. */
export function mergeRatio(sides: Record<'base' | 'mine' | 'theirs', Buffer>, id: string): Buffer | undefined {
  const [base, mine, theirs] = [sides.base, sides.mine, sides.theirs].map((bytes) => settingsIn(bytes, id));
  if (!mine) return;
  let clashes = false;
  const choose = () => {
    clashes = true;
    return 'mine' as const;
  };
  const merged = RatioSettings.safeParse(mergeFormFields({ base, mine, theirs }, { choose })).data;
  if (merged && !clashes)
    return Buffer.from(writeRatioFile(merged, { source: decodeUtf8(sides.mine), settings: mine }));
}

/** Saves the file over revision `base`, which the server checks again. `person` is whoever may change a ratio. */
export async function saveRatio(
  person: Client,
  { id, file }: { id: string; file: string },
  base: number,
  prompts: string[],
) {
  const bytes = fs.readFileSync(file);
  const source = decodeUtf8(bytes);
  const settings = readRatioFile(source, id);
  for (const fault of locateFindings(source, unknownPrompts(settings, prompts)))
    printWarning(`${formatPosition(relPath(file), fault)}: ${localize(fault.message)}`);

  const history = await ratioHistory(person, id);
  const before = base ? history.at(-base) : undefined;
  const saved = { bytes, fingerprint: fingerprintOfRatio(settings) };
  if (before?.fingerprint === saved.fingerprint) return { ...saved, revision: base };
  const fields = Object.keys(RatioSettings.shape) as (keyof RatioSettings)[];
  const state = before ? Object.fromEntries(fields.map((field) => [field, before.settings[field] ?? null])) : null;
  await person.call('PUT /ratio-definitions/{id}', { ...settings, id, base: state });
  return { ...saved, revision: history.length + 1 };
}
