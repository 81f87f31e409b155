import type { Database } from '@/lib/adapters/database/client';
import type { PromptRevision as StoredRevision } from '@/lib/adapters/database/generated/client';
import type { PageHead } from '@/lib/domain/corpus/pages';
import type { CorpusRevision, PromptRevision } from '@/lib/domain/transfer/manifest';
import { stepsBetween } from '@/lib/domain/transfer/row-history';
import { readHeads, readPages } from '@/lib/serving/corpora/page-store';

const AT_ONCE = 20;

export const jsonLine = (value: object) => `${JSON.stringify(value)}\n`;

/** What every part of an export reads from. */
export type ExportSource = Awaited<ReturnType<typeof openSource>>;

export async function openSource(db: Database, project: string) {
  const users = await db.user.findMany({ select: { id: true, name: true } });
  const withdrawals = await db.withdrawal.findMany({ where: { project } });
  const names = new Map(users.map(({ id, name }) => [id, name]));
  return {
    db,
    project,
    nameOf: (id: string) => names.get(id) ?? '',
    withdrawn: new Map(withdrawals.map(({ fingerprint, reason }) => [fingerprint, reason])),
  };
}

type Stored = Pick<StoredRevision, 'number' | 'fingerprint' | 'authorId' | 'importedAuthor' | 'note' | 'createdAt'>;

const factsOf = (source: ExportSource, { number, fingerprint, authorId, importedAuthor, note, createdAt }: Stored) => ({
  revision: number,
  fingerprint,
  author: importedAuthor ?? source.nameOf(authorId),
  at: createdAt.toISOString(),
  note,
  withdrawn: source.withdrawn.get(fingerprint),
});

async function* upTo<Revision>(last: number, find: (number: { gt: number; lte: number }) => Promise<Revision[]>) {
  for (let done = 0; done < last; done += AT_ONCE) yield* await find({ gt: done, lte: Math.min(done + AT_ONCE, last) });
}

const orderBy = { number: 'asc' } as const;

export async function* promptHistory(source: ExportSource, prompt: string, last: number) {
  const { db, project } = source;
  const revisions = upTo(last, (number) => db.promptRevision.findMany({ where: { project, prompt, number }, orderBy }));
  for await (const stored of revisions)
    yield jsonLine({
      ...factsOf(source, stored),
      restores: stored.restores,
      source: stored.source,
    } satisfies PromptRevision);
}

export async function* corpusHistory(source: ExportSource, corpus: string, last: number) {
  const { db, project } = source;
  const revisions = upTo(last, (number) => db.corpusRevision.findMany({ where: { project, corpus, number }, orderBy }));
  let before: PageHead[] = [];
  for await (const stored of revisions) {
    const { columns, added, changed, removed } = stored;
    const origin = stored.origin as CorpusRevision['origin'];
    yield jsonLine({ ...factsOf(source, stored), origin, columns, added, changed, removed } satisfies CorpusRevision);
    const after = await readHeads(db, project, stored.pages);
    for await (const step of stepsBetween(before, after, (key) => readPages(db, project, [key]))) yield jsonLine(step);
    before = after;
  }
}
