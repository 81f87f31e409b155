import { useMemo, useState } from 'react';
import { useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import type { PromptDraft, PromptOutput } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { SourceDiff } from '@/components/prompts/prompt-diff';
import { ExtraSlot } from '@/components/slots';
import { FormDialog, FormField, TextInput, toast } from '@/components/ui';
import { readDocument } from '@/lib/domain/prompt/edit';

export function SaveDialog({ saved, draft, onClose }: { saved: PromptOutput; draft: PromptDraft; onClose(): void }) {
  const t = useMessages(promptMessages);
  const [note, setNote] = useState('');
  const tags = useMemo(() => [readDocument(draft.source)?.tags ?? []].flat().map(String), [draft.source]);
  const save = useWrite('PUT /prompts/{id}', {
    quiet: true,
    onSuccess({ revision }) {
      toast.success(t.savedAs(revision));
      onClose();
    },
  });
  return (
    <FormDialog
      title={t.saveTitle}
      description={t.saveHint}
      size="lg"
      action={t.save}
      write={save}
      onSubmit={() =>
        save.mutate({ id: saved.id, source: draft.source, base: draft.base, note: note.trim() || undefined })
      }
      onClose={onClose}
    >
      <SourceDiff before={saved} after={draft} />
      <ExtraSlot of="SaveNote" prompt={saved.id} tags={tags} />
      <FormField label={t.note} optional>
        <TextInput value={note} onValue={setNote} maxLength={500} autoFocus />
      </FormField>
    </FormDialog>
  );
}
