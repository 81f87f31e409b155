'use client';

import { useQueryClient } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import { type ApiError, useMay, useWrite } from '@/components/api';
import { common, useLocale, useMessages } from '@/components/i18n';
import { toast } from '@/components/ui';
import { byId, editsBetween } from '@/lib/domain/corpus/diff';
import { applyEdits, type Clash, type Edits, NO_EDITS, rebase } from '@/lib/domain/corpus/edits';
import { cellFault } from '@/lib/domain/corpus/limits';
import type { Row } from '@/lib/domain/corpus/row';
import { keepYours } from '@/lib/domain/corpus/settle';
import type { Corpus } from '../corpus-page';
import { messages } from './messages';
import { useDraft } from './use-draft';
import { type Revision, useRevision } from './use-revision';

const NO_ROWS: Row[] = [];
type Clashing = { head: Revision; edits: Edits; clashes: Clash[]; note?: string };

export type Editing = ReturnType<typeof useEditing>;

/** A corpus with the draft on top. While `isBusy`, a colleague's save does not move the rows under the person's hands. */
export function useEditing({ id, revision: latest }: Corpus, isBusy: boolean) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const locale = useLocale();
  const drafts = useDraft(id);
  const { draft } = drafts;
  const [followed, setFollowed] = useState(latest);
  if (!isBusy && latest > followed) setFollowed(latest);
  const { revision, setRevision, load, error, retry } = useRevision(
    id,
    drafts.isReady ? (draft?.base ?? followed) : undefined,
  );
  const [clashing, setClashing] = useState<Clashing>();
  const [isSaving, setSaving] = useState(false);
  const write = useWrite('PATCH /corpora/{id}/rows', { quiet: true, refresh: false });
  const queries = useQueryClient();

  const isWhole = revision?.share === 1 && (!draft || draft.base === revision.number);
  const edits = (isWhole && draft?.edits) || NO_EDITS;
  const saved = revision?.rows ?? NO_ROWS;
  const rows = useMemo(() => applyEdits(saved, edits), [saved, edits]);
  const isEdited = edits !== NO_EDITS;
  const savedById = useMemo(() => byId(isEdited ? saved : NO_ROWS), [saved, isEdited]);
  const readOnly = !useMay('corpus:write') || !isWhole || isSaving;

  function apply(change: Edits, typingIn?: string) {
    if (readOnly) return;
    for (const { cells } of [...change.add, ...change.update]) {
      const fault = cellFault(cells);
      if (fault) return void toast.error(t.notKept(fault[locale]));
    }
    const before = drafts.current()?.edits ?? NO_EDITS;
    const present = before === edits ? rows : applyEdits(saved, before);
    const next = editsBetween(saved, applyEdits(present, change));
    if (JSON.stringify(next) !== JSON.stringify(before)) drafts.set({ base: revision.number, edits: next }, typingIn);
  }

  async function save(note?: string, from = drafts.current(), started = saved) {
    if (!from || isSaving) return;
    setSaving(true);
    try {
      const { revision: number } = await write.mutateAsync({
        id,
        base: from.base,
        note: note || undefined,
        ...from.edits,
      });
      const next = await load(number).catch(() => undefined);
      if (next) setRevision(next);
      setFollowed(number);
      drafts.forget();
      toast.success(c.saved);
    } catch (failure) {
      const { code, cause, fix, values } = (failure as ApiError).problem;
      if (code !== 'rows_clash') toast.error(cause, { description: fix });
      else {
        const head = await load(Number(values?.revision));
        setClashing({ head, note, ...rebase(from.edits, byId(started), byId(head.rows)) });
      }
    } finally {
      setSaving(false);
      void queries.invalidateQueries();
    }
  }

  /** Moves the draft onto their revision, with these clashes decided your way, and saves it. */
  function settle(yours: Clash[]) {
    if (!clashing) return;
    const { head, note } = clashing;
    const next = {
      base: head.number,
      edits: editsBetween(head.rows, applyEdits(head.rows, keepYours(clashing.edits, yours))),
    };
    setClashing(undefined);
    setRevision(head);
    setFollowed(head.number);
    drafts.set(next);
    return save(note, next, head.rows);
  }

  return {
    revision,
    error,
    retry,
    rows,
    saved,
    edits,
    readOnly,
    isSaving,
    apply,
    settle,
    drafts,
    /** A row as it is saved, or nothing for a new one. */
    savedRow: (row: Row) => (isEdited ? savedById.get(row._id) : row),
    save: (note?: string) => save(note),
    clashes: clashing?.clashes,
    leaveClashes: () => setClashing(undefined),
  };
}
