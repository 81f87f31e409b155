import type { Transaction } from '@/lib/adapters/database/client';
import type { Context } from '@/lib/control/base/operation';
import { Problem } from '@/lib/domain/problem';
import { HOUR_MS } from '@/lib/domain/time';
import { job, routine, task } from '@/lib/serving/platform/background';
import { type CorpusImport, importFile } from './import';
import type { SavedCorpus } from './revisions';

type Queued = CorpusImport & { importId: string };
export type ImportOutcome = { result?: SavedCorpus; problem?: Pick<Problem, 'status' | 'code' | 'details'> };

const PART_BYTES = 1 << 20;
const unfinished = { state: { in: ['queued', 'running'] } };

async function end(tx: Transaction, importId: string, outcome: ImportOutcome) {
  const { count } = await tx.corpusImport.updateMany({
    where: { id: importId, ...unfinished },
    data: { state: outcome.result ? 'done' : 'failed', percent: 100, outcome: JSON.stringify(outcome) },
  });
  await tx.corpusImportPart.deleteMany({ where: { importId } });
  return count > 0;
}

export const importQueuedFile = task({
  name: 'corpora.import-queued',
  async run({ importId, ...request }: Queued, db) {
    const report = (percent: number) =>
      db.corpusImport.updateMany({ where: { id: importId, ...unfinished }, data: { state: 'running', percent } });
    if (!(await report(1)).count) return;
    const parts: Uint8Array[] = [];
    for (;;) {
      const part = await db.corpusImportPart.findFirst({ where: { importId, position: parts.length } });
      if (!part) break;
      parts.push(part.bytes);
    }
    // With the revision, so that a job which runs twice cannot append twice.
    async function finish(tx: Transaction, result: SavedCorpus) {
      if (!(await end(tx, importId, { result }))) throw new Error(`The import ${importId} has already ended.`);
    }
    await importFile(db, { ...request, bytes: Buffer.concat(parts) }, { report, finish });
  },
});

const interrupted = {
  status: 500,
  code: 'import_interrupted',
  details: {
    cause: { en: 'The import could not finish. Nothing was changed.', zh: '导入未能完成，语料没有任何改动。' },
    fix: { en: 'Import the file again.', zh: '请重新导入。' },
  },
};

export const corpusImportJob = job({
  name: 'corpora.import',
  timeoutSeconds: 120,
  async run(queued: Queued, { db, offload, log }) {
    try {
      await offload(importQueuedFile, queued);
    } catch (error) {
      if (!(error instanceof Problem)) log.error({ err: error }, 'An import failed');
      const { status, code, details } = error instanceof Problem ? error : interrupted;
      await end(db, queued.importId, { problem: { status, code, details } });
    }
  },
});

export async function queueImport({ db, enqueue }: Context, request: CorpusImport, bytes: Uint8Array) {
  const queued = await db.corpusImport.create({ data: { project: request.project, corpus: request.id } });
  for (let position = 0; position * PART_BYTES < bytes.length; position++) {
    const part = bytes.subarray(position * PART_BYTES, (position + 1) * PART_BYTES);
    await db.pool.query('INSERT INTO "CorpusImportPart" VALUES ($1, $2, $3)', [queued.id, position, part]);
  }
  await enqueue(corpusImportJob, { ...request, importId: queued.id });
  return queued;
}

export const forgetOldImports = routine({
  name: 'corpora.forget-imports',
  everyMs: HOUR_MS,
  async run({ db }) {
    await db.corpusImport.deleteMany({ where: { createdAt: { lt: new Date(Date.now() - 24 * HOUR_MS) } } });
  },
});
