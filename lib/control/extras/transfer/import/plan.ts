import type { Database } from '@/lib/adapters/database/client';
import type { FoundCorpus, FoundPrompt, Imported, Note } from '@/lib/adapters/transfer/reading/imported';
import { ImportError, noteOfError } from '@/lib/adapters/transfer/reading/importer';
import { IMPORT_LIMITS, importTooLarge } from '@/lib/adapters/transfer/reading/upload';
import { archivedIds } from '@/lib/control/core/bundles/archive';
import { nameRows } from '@/lib/domain/corpus/identity';
import { CORPUS_LIMITS, cellFault, checkColumns, tooManyRows } from '@/lib/domain/corpus/limits';
import { corpusFingerprint, cutPages } from '@/lib/domain/corpus/pages';
import { compilePrompt } from '@/lib/domain/prompt/compile';
import { versionToSave } from '@/lib/serving/bundles/versions';
import type { ImportedItem } from './views';

/** `base` is the revision that the content was compared with. */
export type ImportStep = { item: ImportedItem; base?: number } & ({ prompt: FoundPrompt } | { corpus: FoundCorpus });
type IfExists = 'skip' | 'revise';

const TAKEN = {
  en: 'This id is taken by other content, which is kept, and is what other prompts will use. To replace it, import again as a new revision.',
  zh: '这个 ID 已存在且内容不同。现有内容保持不变，其他提示词引用的也仍是它。如需替换，请选择“保存为新修订”后重新导入。',
};
const ARCHIVED = {
  en: 'A prompt of this id is archived. Bring it back first.',
  zh: '同名提示词已归档，请先取消归档。',
};
const OTHER_KIND = { en: 'This id is taken by a corpus of another kind.', zh: '这个 ID 已被另一种类型的语料占用。' };

function fingerprintOfCorpus({ columns, rows }: FoundCorpus) {
  if (rows.length > CORPUS_LIMITS.rows) throw tooManyRows();
  checkColumns(columns);
  for (const [at, row] of rows.entries()) {
    const fault = cellFault(row);
    if (fault) throw new ImportError({ en: `In row ${at + 1}, ${fault.en}.`, zh: `第 ${at + 1} 行：${fault.zh}。` });
  }
  const named = rows.map((row) => ({ ...row }));
  nameRows(named, []);
  return corpusFingerprint(cutPages(named));
}

/** Checks everything before anything is saved, so that a file which fails here saves nothing of itself. */
function check(found: Imported, notes: Note[]) {
  const refused = new Set<string>();
  const each = <Thing extends { file: string; id: string }, Print>(things: Thing[], print: (thing: Thing) => Print) =>
    things.flatMap((thing) => {
      try {
        return { thing, print: print(thing) };
      } catch (error) {
        notes.push({ ...noteOfError(error, thing.file), id: thing.id });
        refused.add(thing.file);
        return [];
      }
    });
  const prompts = each(found.prompts, ({ revisions }) =>
    revisions
      .map(({ source }) => compilePrompt(source))
      .map(({ document, fingerprint }) => ({ document, fingerprint })),
  );
  const corpora = each(found.corpora, fingerprintOfCorpus);
  const isSound = ({ thing }: { thing: { file: string } }) => !refused.has(thing.file);
  return { prompts: prompts.filter(isSound), corpora: corpora.filter(isSound) };
}

/** What saving would do to the project as it is now. */
export async function planImport(db: Database, project: string, found: Imported, existing: IfExists) {
  if (found.prompts.length > IMPORT_LIMITS.prompts) throw importTooLarge(IMPORT_LIMITS.prompts, 'prompts', '个提示词');
  if (found.prompts.flatMap(({ revisions }) => revisions).length > IMPORT_LIMITS.revisions)
    throw importTooLarge(IMPORT_LIMITS.revisions, 'revisions', '个修订');
  const notes = [...found.notes];
  const { prompts, corpora } = check(found, notes);
  const select = { id: true, revision: true, fingerprint: true } as const;
  const byId = <Head extends { id: string }>(heads: Head[]) => new Map(heads.map((head) => [head.id, head]));
  const promptHeads = byId(await db.prompt.findMany({ where: { project }, select }));
  const corpusHeads = byId(await db.corpus.findMany({ where: { project }, select: { ...select, kind: true } }));
  const archived = new Set(await archivedIds(db, project));

  function outcomeOf(
    { file, id }: FoundPrompt | FoundCorpus,
    here: string | undefined,
    next: string,
    obstacle?: typeof TAKEN,
  ) {
    if (!here) return 'created';
    if (here === next) return 'unchanged';
    if (existing === 'revise' && !obstacle) return 'revised';
    notes.push({ kind: 'left_out', file, id, message: obstacle ?? TAKEN });
    return 'skipped';
  }

  const steps: ImportStep[] = corpora.map(({ thing: corpus, print: fingerprint }) => {
    const { id, file, kind, rows } = corpus;
    const head = corpusHeads.get(id);
    const outcome = outcomeOf(corpus, head?.fingerprint, fingerprint, head?.kind === kind ? undefined : OTHER_KIND);
    const revisions = Number(outcome === 'created' || outcome === 'revised');
    const item = { kind, id, file, outcome, fingerprint, revisions, rows: rows.length } as const;
    return { corpus, base: head?.revision, item };
  });

  for (const { thing: prompt, print: versions } of prompts) {
    const { id, file } = prompt;
    const fingerprints: string[] = [];
    for (const version of versions) fingerprints.push((await versionToSave(db, project, version)).fingerprint);
    const [head, fingerprint] = [promptHeads.get(id), fingerprints.at(-1) ?? ''];
    const outcome = outcomeOf(prompt, head?.fingerprint, fingerprint, archived.has(id) ? ARCHIVED : undefined);
    let revisions = outcome === 'created' ? prompt.revisions : [];
    if (outcome === 'revised') {
      // A history that was imported before goes on from where it stopped.
      const saved = await db.promptRevision.findMany({ where: { project, prompt: id }, select: { fingerprint: true } });
      const known = new Set(saved.map((revision) => revision.fingerprint));
      revisions = prompt.revisions.slice(fingerprints.slice(0, -1).findLastIndex((print) => known.has(print)) + 1);
    }
    const kind = prompt.isFragment ? 'fragment' : 'prompt';
    const source = prompt.revisions.at(-1)?.source;
    const item = { kind, id, file, outcome, fingerprint, revisions: revisions.length, source } as const;
    steps.push({ prompt: { ...prompt, revisions }, base: head?.revision, item });
  }
  return { steps, notes };
}
