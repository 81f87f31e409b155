import type { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { readUpload } from '@/lib/adapters/transfer/read-upload';
import type { FoundCorpus } from '@/lib/adapters/transfer/reading/imported';
import { noteOfError } from '@/lib/adapters/transfer/reading/importer';
import { type UploadedFile, unpack } from '@/lib/adapters/transfer/reading/upload';
import type { Context } from '@/lib/control/base/operation';
import { saveRevision } from '@/lib/control/core/corpora/revisions';
import { savePrompt } from '@/lib/control/core/prompts/save';
import { Problem } from '@/lib/domain/problem';
import { knownProviders } from '@/lib/serving/models/connections';
import { task } from '@/lib/serving/platform/background';
import { storeRows } from './import-corpus';
import { importExport } from './import-project';
import { importRatios } from './import-ratios';
import { type ImportStep, planImport } from './plan';
import type { ImportRequest } from './views';

type Author = Pick<Context, 'project' | 'actor'>;
type Request = Author & Omit<z.output<typeof ImportRequest>, 'file'> & { files: UploadedFile[] };

const savedMeanwhile = () =>
  new Problem(409, 'stale_revision', {
    cause: { en: 'Somebody else saved it during the import.', zh: '导入期间有其他人保存了它。' },
    fix: { en: 'Import the file again.', zh: '请重新导入。' },
  });

const saveCorpus = (db: Database, author: Author, { id, file, kind, columns, rows }: FoundCorpus, base?: number) =>
  saveRevision(db, { ...author, id }, async (head) => {
    if (head?.number !== base) throw savedMeanwhile();
    return { kind, origin: 'import', note: file, columns, ...(await storeRows(db, author.project, rows, head?.pages)) };
  });

async function save(db: Database, author: Author, step: ImportStep) {
  if ('corpus' in step) return saveCorpus(db, author, step.corpus, step.base);
  // This is a worker already.
  const offload: Context['offload'] = async (inner, input) => inner.run(input, db);
  const { id, file, revisions } = step.prompt;
  let { base } = step;
  for (const { source, note = file } of revisions)
    base = (await savePrompt({ ...author, db, offload }, { id, source, base, note })).revision;
}

export const runImport = task({
  name: 'imports.run',
  async run({ files, format, preview, model, existing, job, ...author }: Request, db) {
    const { project } = author;
    const isWatched = job && !preview;
    if (isWatched) await db.corpusImport.createMany({ data: { id: job, project, corpus: '' }, skipDuplicates: true });
    let reported = 0;
    async function report(percent: number) {
      if (!isWatched || (percent < reported + 3 && percent < 100)) return;
      reported = percent;
      const data = { state: percent < 100 ? 'running' : 'done', percent };
      await db.corpusImport.updateMany({ where: { id: job, project, corpus: '' }, data });
    }

    const ratios = await importRatios(db, unpack(files), { ...author, preview, existing });
    const own = await importExport(db, ratios.rest, { ...author, preview }, report);
    const read = readUpload(own.rest, { model, providers: await knownProviders(db, project) }, format);
    const { steps, notes } = await planImport(db, project, read, existing);
    const due = preview ? [] : steps.filter(({ item }) => item.revisions);
    for (const [at, step] of due.entries()) {
      await report(Math.floor((100 * at) / due.length));
      try {
        await save(db, author, step);
      } catch (error) {
        notes.push({ ...noteOfError(error, step.item.file), id: step.item.id });
        Object.assign(step.item, { outcome: 'skipped', revisions: 0 });
      }
    }
    await report(100);
    return {
      files: [...own.files, ...read.files, ...ratios.files],
      items: [...own.items, ...steps.map(({ item }) => item), ...ratios.items],
      notes: [...ratios.notes, ...own.notes, ...notes],
    };
  },
});
