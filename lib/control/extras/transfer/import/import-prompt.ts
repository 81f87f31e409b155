import { audit } from '@/lib/control/base/audit/audit';
import { recordOf } from '@/lib/control/core/prompts/save';
import { Problem } from '@/lib/domain/problem';
import { compilePrompt, versionAfter } from '@/lib/domain/prompt/compile';
import { PromptRevision } from '@/lib/domain/transfer/manifest';
import { storeVersion } from '@/lib/serving/bundles/versions';
import {
  authorship,
  eachLine,
  type HistoryImport,
  type ImportedHistory,
  keepWithdrawn,
  savedMeanwhile,
} from './history';

/** Saves every revision at once. A file that was edited since the export becomes one more. */
export async function importPromptHistory(arrival: HistoryImport): Promise<ImportedHistory> {
  const { db, project, actor, id, file } = arrival;
  const documents = new Map<string, object>();
  const withdrawn = new Map<string, string>();
  const numbers = new Map<number | null, number>();
  const revisions: (ReturnType<typeof authorship> & { source: string; fingerprint: string; restores?: number })[] = [];

  const read = (source: string, told?: PromptRevision) =>
    recordOf({ id, source }, versionAfter(told ?? revisions.at(-1), compilePrompt(source)));

  async function add(source: string, told?: PromptRevision) {
    const { document, columns } = read(source, told);
    const { fingerprint } = columns;
    const restores = numbers.get(told?.restores ?? null);
    documents.set(fingerprint, document);
    const number = revisions.push({ ...authorship(arrival, told), source, fingerprint, restores });
    if (told) numbers.set(told.revision, number);
    if (told?.withdrawn !== undefined) withdrawn.set(fingerprint, told.withdrawn);
  }

  await eachLine(arrival.history, (value) => {
    const told = PromptRevision.parse(value);
    return add(told.source, told).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      const { en, zh } = error.details.cause;
      arrival.note('left_out', { en: `Revision ${told.revision}: ${en}`, zh: `修订 ${told.revision}：${zh}` });
    });
  });
  const last = revisions.at(-1)?.source;
  const source = last !== undefined && Buffer.from(last).equals(file.bytes) ? last : file.text;
  if (source !== last) await add(source);

  const { columns } = read(source);
  const head = { revision: revisions.length, fingerprint: columns.fingerprint };
  await db.$transaction(async (tx) => {
    const data = { ...columns, ...head, project, id, authorId: actor.userId, updatedAt: new Date() };
    if (!(await tx.prompt.createMany({ data, skipDuplicates: true })).count) throw savedMeanwhile();
    for (const [fingerprint, document] of documents) await storeVersion(tx, project, 'prompt', fingerprint, document);
    await keepWithdrawn(tx, arrival, withdrawn);
    await tx.promptRevision.createMany({ data: revisions.map((one, at) => ({ ...one, prompt: id, number: at + 1 })) });
    await audit(tx, arrival, { action: 'prompt.saved', subject: `prompt:${id}`, after: head, reason: file.path });
  });
  return { fingerprint: head.fingerprint, revisions: head.revision };
}
