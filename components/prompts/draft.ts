import { useEffect, useMemo, useState } from 'react';
import { type Output, useRead, useStored } from '@/components/api';
import { useDebounced } from '@/components/ui/use-debounced';
import { type Edit, type EditedSource, editDraft } from '@/lib/domain/prompt/edit';

export type PromptOutput = Output<'GET /prompts/{id}'>;
type Stored = EditedSource & { base: number };

/** One person's unsaved text of a prompt. It outlives the tab, and remembers the revision that it began from. */
export function usePromptDraft(saved: PromptOutput) {
  const { value: stored, set, isKept } = useStored<Stored>('prompt-draft', saved.id, 'localStorage');
  const draft = stored?.source === saved.source ? undefined : stored;
  const { source, base, emptied } = draft ?? { source: saved.source, base: saved.revision };
  useEffect(() => {
    if (stored && !draft) set(undefined);
  });
  return {
    id: saved.id,
    source,
    base,
    isChanged: Boolean(draft),
    isStale: base !== saved.revision,
    isKept,
    set: (text: string, from = base) => set({ source: text, base: from }),
    edit: (...edits: Edit[]) => set({ ...editDraft({ source, emptied }, ...edits), base }),
    /** Returns the way to undo it. */
    discard() {
      set(undefined);
      return () => set(draft);
    },
  };
}
export type PromptDraft = ReturnType<typeof usePromptDraft>;

export type PromptCheckOutput = Output<'POST /prompt-checks'>;
export type PromptErrorOutput = PromptCheckOutput['errors'][number];

const UNCHECKED: PromptCheckOutput = { errors: [], warnings: [], variables: [], corpora: [] };

/** The server's verdict on a text. While it has errors, the variables are those of the last good text. */
export function useCheck(source: string): PromptCheckOutput {
  const check =
    useRead('POST /prompt-checks', { source: useDebounced(source) }, { keepPrevious: true }).data ?? UNCHECKED;
  const [variables, setVariables] = useState(check.variables);
  if (check.fingerprint && check.variables !== variables) setVariables(check.variables);
  return useMemo(() => ({ ...check, variables }), [check, variables]);
}
