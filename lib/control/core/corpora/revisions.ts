import type { Database, Transaction } from '@/lib/adapters/database/client';
import type { CorpusRevision } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Actor } from '@/lib/domain/access/permissions';
import type { Counts } from '@/lib/domain/corpus/diff';
import type { Clash } from '@/lib/domain/corpus/edits';
import { CORPUS_LIMITS, checkColumns, tooManyRows } from '@/lib/domain/corpus/limits';
import { corpusFingerprint, type PageHead } from '@/lib/domain/corpus/pages';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { dropErasedPages } from '@/lib/serving/corpora/page-store';
import { findRevision } from '@/lib/serving/corpora/rows';

/** Who saves which corpus. Plain data, so that it can travel to a worker. */
export type SaveTarget = { project: string; actor: Actor; id: string };
export type CorpusHead = CorpusRevision & { kind: CorpusKind; firstRevision: number };
export type SavedCorpus = Counts & { fingerprint: string; revision: number; rows: number };

/** A revision whose pages are stored. */
type PendingRevision = {
  kind: CorpusKind;
  origin: 'edit' | 'import' | 'restore';
  note?: string;
  mark?: string;
  columns: string[];
  pages: PageHead[];
  counts: Counts;
};

export async function findHead(db: Database, project: string, id: string): Promise<CorpusHead | undefined> {
  const corpus = await db.corpus.findUnique({ where: { project_id: { project, id } } });
  if (!corpus) return;
  const { kind, revision, firstRevision } = corpus;
  return { ...(await findRevision(db, project, id, revision)), kind, firstRevision };
}

export const CLASHES_SHOWN = 500;

export function clashProblem(clashes: Clash[], revision: number, fix?: Wording) {
  const example = (clashes[0]?.base ?? clashes[0]?.theirs)?.input.slice(0, 60).toWellFormed();
  return new Problem(409, 'rows_clash', {
    cause: {
      en: `Somebody else has changed ${clashes.length} of the same rows since you began, such as "${example}". Nothing was saved.`,
      zh: `在你编辑期间，别人也修改了其中 ${clashes.length} 行，例如“${example}”。本次没有保存。`,
    },
    fix: fix ?? {
      en: `Choose a side for each, and save again from revision ${revision}.`,
      zh: `请逐行选择保留哪一方，再基于修订 ${revision} 保存。`,
    },
    values: { revision, count: clashes.length, clashes: clashes.slice(0, CLASHES_SHOWN) },
  });
}

const erasedMeanwhile = () =>
  new Problem(409, 'row_erased', {
    cause: {
      en: "One of these rows has just been erased for a customer's privacy. Nothing was saved.",
      zh: '其中有一行刚刚因保护客户隐私而被删除，本次没有保存。',
    },
    fix: { en: 'Start again from the latest revision.', zh: '请基于最新的修订重新操作。' },
  });

const sameList = (one: string[], other: string[]) => one.join('\0') === other.join('\0');

/** Nothing, if somebody else saved first. */
async function commit(tx: Transaction, target: SaveTarget, head: CorpusHead | undefined, proposal: PendingRevision) {
  const { project, id, actor } = target;
  const { kind, origin, note, mark, columns, counts } = proposal;
  const rows = proposal.pages.reduce((sum, { size }) => sum + size, 0);
  if (rows > CORPUS_LIMITS.rows) throw tooManyRows();
  checkColumns(columns);
  const pages = proposal.pages.map(({ key }) => key);
  const fingerprint = corpusFingerprint(proposal.pages);
  if (head && head.kind === kind && sameList(head.pages, pages) && sameList(head.columns, columns))
    return { fingerprint, revision: head.number, rows, ...counts };

  // A corpus that was deleted and is made again goes on counting.
  const last =
    head ?? (await tx.corpusRevision.findFirst({ where: { project, corpus: id }, orderBy: { number: 'desc' } }));
  const revision = (last?.number ?? 0) + 1;
  const state = { fingerprint, rows, authorId: actor.userId };
  const data = { ...state, kind, revision, updatedAt: new Date() };
  const { count } = head
    ? await tx.corpus.updateMany({ where: { project, id, revision: head.number }, data })
    : await tx.corpus.createMany({ data: { project, id, ...data, firstRevision: revision }, skipDuplicates: true });
  if (!count) return;
  const stored = await tx.corpusPage.count({ where: { project, key: { in: pages } } });
  if (stored < new Set(pages).size) throw erasedMeanwhile();
  await tx.corpusRevision.create({
    data: { project, corpus: id, number: revision, origin, note, mark, columns, pages, ...state, ...counts },
    select: { number: true },
  });
  const saved = { fingerprint, revision, rows, ...counts };
  await audit(tx, target, {
    action: { edit: 'corpus.saved', import: 'corpus.imported', restore: 'corpus.restored' }[origin],
    subject: `corpus:${id}`,
    before: head && { fingerprint: head.fingerprint, revision: head.number, rows: head.rows, kind: head.kind },
    after: { ...saved, kind },
  });
  return saved;
}

/**
 * Saves what `propose` makes of the latest revision. The slow work happens outside any transaction, and is done again
 * if somebody else saves meanwhile. `also` commits together with the revision.
 */
export async function saveRevision(
  db: Database,
  target: SaveTarget,
  propose: (head: CorpusHead | undefined) => Promise<PendingRevision>,
  also?: (tx: Transaction, saved: SavedCorpus) => Promise<unknown>,
): Promise<SavedCorpus> {
  for (;;) {
    const head = await findHead(db, target.project, target.id);
    const proposal = await propose(head);
    const saved = await db.$transaction(async (tx) => {
      const committed = await commit(tx, target, head, proposal);
      if (committed) await also?.(tx, committed);
      return committed;
    });
    if (saved) return saved;
    await dropErasedPages(db, target.project, target.id, proposal.pages);
  }
}
