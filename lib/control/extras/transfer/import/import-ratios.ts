import type { Database } from '@/lib/adapters/database/client';
import type { Note } from '@/lib/adapters/transfer/reading/imported';
import { noteOfError } from '@/lib/adapters/transfer/reading/importer';
import type { SourceFile } from '@/lib/adapters/transfer/reading/upload';
import { requirePermission } from '@/lib/control/base/access/authorize';
import type { Context } from '@/lib/control/base/operation';
import { requireEveryEnvironment, saveSettings } from '@/lib/control/core/ratio-definitions/save';
import { fingerprint } from '@/lib/domain/fingerprint';
import { isObservedPrompt } from '@/lib/domain/observed/ids';
import { itemWithin } from '@/lib/domain/project-files/layout';
import { readRatioFile } from '@/lib/domain/project-files/ratio-file';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { RATIO_OF_APP_PROMPT } from './not-imported';
import type { ImportedItem } from './views';

type Request = Pick<Context, 'project' | 'actor'> & { preview: boolean; existing: 'skip' | 'revise' };

/** A prompt file may lie in a folder of any name. */
function ratioIdOf({ path, bytes }: SourceFile) {
  const item = itemWithin(path);
  return item?.noun === 'ratio' && !/^(?:model|messages):/m.test(Buffer.from(bytes).toString()) ? item.id : undefined;
}

/** Imports the files under `ratios/`. They come first, since a prompt may state ranges for them. */
export async function importRatios(db: Database, uploaded: SourceFile[], { preview, existing, ...author }: Request) {
  const done = {
    items: [] as ImportedItem[],
    notes: [] as Note[],
    files: [] as { path: string; format: 'reins' }[],
    rest: [] as SourceFile[],
  };
  const definitions = await readDefinitions(db, author.project);
  const here = new Map(definitions.map(({ id, number: _, ...settings }) => [id, fingerprint('ratio', settings)]));
  for (const file of uploaded) {
    const id = ratioIdOf(file);
    if (id === undefined) {
      done.rest.push(file);
      continue;
    }
    done.files.push({ path: file.path, format: 'reins' });
    try {
      const settings = readRatioFile(file.text, id);
      const item = { kind: 'ratio' as const, id, file: file.path, fingerprint: fingerprint('ratio', settings) };
      const taken = here.get(id);
      if (taken === item.fingerprint || (taken && existing === 'skip')) {
        done.items.push({ ...item, outcome: taken === item.fingerprint ? 'unchanged' : 'skipped', revisions: 0 });
        continue;
      }
      requirePermission(author.actor, 'release:run');
      await requireEveryEnvironment(db, author);
      if (!preview) await db.$transaction((tx) => saveSettings(tx, author, id, settings, taken ? undefined : null));
      here.set(id, item.fingerprint);
      done.items.push({ ...item, outcome: taken ? 'revised' : 'created', revisions: 1, source: file.text });
      if (settings.prompts?.some(isObservedPrompt))
        done.notes.push({ kind: 'changed', file: file.path, id, message: RATIO_OF_APP_PROMPT });
    } catch (error) {
      done.notes.push({ ...noteOfError(error, file.path), id });
    }
  }
  return done;
}
