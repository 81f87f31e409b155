import { audit } from '@/lib/control/base/audit/audit';
import { recordOf } from '@/lib/control/core/prompts/save';
import { Problem } from '@/lib/domain/problem';
import { compilePrompt, versionAfter } from '@/lib/domain/prompt/compile';
import { PromptRevision } from '@/lib/domain/transfer/manifest';
import { storeVersion } from '@/lib/serving/bundles/versions';
import { authorship, eachLine, type HistoryImport, type ImportedHistory, idTaken, keepWithdrawn } from './history';

/** Saves every revision at once. A file that was edited since the export becomes one more. */
export async function importPromptHistory(item: HistoryImport): Promise<ImportedHistory> {
  const { db, project, actor, id, file } = item;
  const documents = new Map<string, object>();
  const withdrawn = new Map<string, string>();
  const numbers = new Map<number | null, number>();
  const revisions: (ReturnType<typeof authorship> & { source: string; fingerprint: string; restores?: number })[] = [];

  const read = (source: string, exported?: PromptRevision) =>
    recordOf({ id, source }, versionAfter(exported ?? revisions.at(-1), compilePrompt(source)));

  async function add(source: string, exported?: PromptRevision) {
    const { document, columns } = read(source, exported);
    const { fingerprint } = columns;
    const restores = numbers.get(exported?.restores ?? null);
    documents.set(fingerprint, document);
    const number = revisions.push({ ...authorship(item, exported), source, fingerprint, restores });
    if (exported) numbers.set(exported.revision, number);
    if (exported?.withdrawn !== undefined) withdrawn.set(fingerprint, exported.withdrawn);
  }

  await eachLine(item.history, (value) => {
    const exported = PromptRevision.parse(value);
    return add(exported.source, exported).catch((error) => {
      if (!(error instanceof Problem)) throw error;
      const { en, zh } = error.details.cause;
      item.note('left_out', { en: `Revision ${exported.revision}: ${en}`, zh: `修订 ${exported.revision}：${zh}` });
    });
  });
  const last = revisions.at(-1)?.source;
  const source = last !== undefined && Buffer.from(last).equals(file.bytes) ? last : file.text;
  if (source !== last) await add(source);

  const { columns } = read(source);
  const head = { revision: revisions.length, fingerprint: columns.fingerprint };
  await db.$transaction(async (tx) => {
    const data = { ...columns, ...head, project, id, authorId: actor.userId, updatedAt: new Date() };
    if (!(await tx.prompt.createMany({ data, skipDuplicates: true })).count) throw idTaken();
    for (const [fingerprint, document] of documents) await storeVersion(tx, project, 'prompt', fingerprint, document);
    await keepWithdrawn(tx, item, withdrawn);
    await tx.promptRevision.createMany({ data: revisions.map((one, at) => ({ ...one, prompt: id, number: at + 1 })) });
    await audit(tx, item, { action: 'prompt.saved', subject: `prompt:${id}`, after: head, reason: file.path });
  });
  return { fingerprint: head.fingerprint, revisions: head.revision };
}
