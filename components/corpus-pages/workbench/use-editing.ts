import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { Output } from '@/components/api';
import { type ApiError, useMay, useWrite } from '@/components/api';
import { type LoadedRevision, useRevision } from '@/components/corpora/use-revision';
import { useLocale, useMessages } from '@/components/i18n';
import { toast } from '@/components/ui';
import { byId, editsBetween } from '@/lib/domain/corpus/diff';
import { countDraft, moveDraft, type RowsDraft } from '@/lib/domain/corpus/draft';
import { applyEdits, type Clash, countEdits, type Edits, keepYours, NO_EDITS } from '@/lib/domain/corpus/edits';
import { cellFault } from '@/lib/domain/corpus/limits';
import type { Row } from '@/lib/domain/corpus/row';
import { workbenchMessages } from './messages';
import { useCorpusDraft } from './use-draft';

const NO_ROWS: Row[] = [];
const NO_CLASHES: Clash[] = [];

export type CorpusOutput = Output<'GET /corpora/{id}'>;
export type CorpusEditing = ReturnType<typeof useEditing>;

/** The latest revision with the draft on top. While `isBusy`, a colleague's save does not move the rows under the person's hands. */
export function useEditing({ id, revision: latest, firstRevision }: CorpusOutput, isBusy: boolean) {
  const t = useMessages(workbenchMessages);
  const locale = useLocale();
  const drafts = useCorpusDraft(id);
  const [choosing, setChoosing] = useState<{ note?: string }>();
  const [isSaving, setSaving] = useState(false);
  const { revision, setRevision, load, rowsAt, error, retry } = useRevision(id, {
    latest: drafts.isReady ? latest : undefined,
    started: drafts.draft?.base,
    isHeld: isBusy || isSaving || !!choosing,
  });
  const write = useWrite('PATCH /corpora/{id}/rows', { quiet: true, refresh: false });
  const queries = useQueryClient();

  /** Nothing until the rows that the draft was made on have been read. */
  function onto(head: LoadedRevision | undefined, draft: RowsDraft | undefined) {
    if (!draft || head?.share !== 1 || draft.base > head.number) return;
    if (draft.base === head.number) return draft;
    const started = rowsAt(draft.base);
    return started && moveDraft(draft, started, head, draft.base < firstRevision);
  }
  // biome-ignore lint/correctness/useExhaustiveDependencies: `revision` is set anew whenever rows have been read
  const draft = useMemo(() => onto(revision, drafts.draft), [revision, drafts.draft]);
  /** One event may edit and then save, before any render. */
  const current = () => (drafts.current() === drafts.draft ? draft : onto(revision, drafts.current()));
  // A draft that is all in the corpus by now must not come back when somebody changes those rows again.
  const isFullySaved = !!draft && !countDraft(draft) && !isSaving;
  const forget = useEffectEvent(() => draft && drafts.restart(draft));
  useEffect(() => {
    if (isFullySaved) forget();
  }, [isFullySaved]);

  const edits = draft && countEdits(draft.edits) ? draft.edits : NO_EDITS;
  const clashes = draft?.clashes ?? NO_CLASHES;
  const saved = revision?.rows ?? NO_ROWS;
  const rows = useMemo(() => applyEdits(saved, edits), [saved, edits]);
  const isEdited = edits !== NO_EDITS;
  const savedById = useMemo(() => byId(isEdited ? saved : NO_ROWS), [saved, isEdited]);
  const readOnly = !useMay('corpus:write') || revision?.share !== 1 || (!!drafts.draft && !draft);

  function apply(change: Edits, typingIn?: string) {
    if (readOnly) return;
    for (const { cells } of [...change.add, ...change.update]) {
      const fault = cellFault(cells);
      if (fault) return void toast.error(t.notKept(fault[locale]));
    }
    const from = current();
    const before = from?.edits ?? NO_EDITS;
    const present = before === edits ? rows : applyEdits(saved, before);
    const next = editsBetween(saved, applyEdits(present, change));
    if (JSON.stringify(next) !== JSON.stringify(before))
      drafts.set({ ...from, base: revision.number, edits: next }, typingIn);
  }

  /** What was typed while `sent` was being saved stays a draft, on the revision that it became. */
  function keepLaterEdits(sent: RowsDraft, next: LoadedRevision) {
    const now = current() ?? drafts.current();
    const rowsOf = ({ base, edits }: RowsDraft) => applyEdits(rowsAt(base) ?? next.rows, edits);
    const stored = rowsOf(sent);
    const later = editsBetween(stored, rowsOf(now ?? { ...sent, edits: NO_EDITS }));
    drafts.restart(moveDraft({ ...sent, edits: later }, stored, next));
  }

  async function send(sent: RowsDraft, note?: string) {
    setSaving(true);
    try {
      const { revision: number } = await write.mutateAsync({
        id,
        base: sent.base,
        note: note || undefined,
        ...sent.edits,
      });
      // If this fails the draft stays, and comes to nothing once the revision that holds it is read.
      const next = await load(number).catch(() => undefined);
      if (next) {
        setRevision(next);
        keepLaterEdits(sent, next);
      }
      toast.success(t.saved);
    } catch (failure) {
      const { code, cause, fix, values } = (failure as ApiError).problem;
      const head = code === 'rows_clash' && (await load(Number(values?.revision)).catch(() => undefined));
      if (!head) return void toast.error(cause, { description: fix });
      setRevision(head);
      if (onto(head, drafts.current())?.clashes?.length) setChoosing({ note });
    } finally {
      setSaving(false);
      void queries.invalidateQueries();
    }
  }

  async function save(note?: string) {
    const from = current();
    if (!from || !countDraft(from) || isSaving) return;
    if (from.clashes?.length) setChoosing({ note });
    else await send(from, note);
  }

  /** Saves the draft, with these clashes decided your way and the others theirs. */
  async function settle(yours: Clash[]) {
    if (!draft) return;
    const next = { base: draft.base, edits: editsBetween(saved, applyEdits(rows, keepYours(NO_EDITS, yours))) };
    setChoosing(undefined);
    drafts.set(next);
    if (countDraft(next)) await send(next, choosing?.note);
  }

  return {
    revision,
    error,
    retry,
    rows,
    saved,
    edits,
    clashes,
    unsaved: countDraft(draft),
    readOnly,
    isSaving,
    apply,
    save,
    settle,
    drafts,
    /** A row as it is saved, or nothing for a new one. */
    savedRow: (row: Row) => (isEdited ? savedById.get(row._id) : row),
    isChoosing: !!choosing,
    leaveClashes: () => setChoosing(undefined),
  };
}
