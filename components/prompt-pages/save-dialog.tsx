import { useMemo, useState } from 'react';
import { useWrite } from '@/components/api';
import { common, useMessages } from '@/components/i18n';
import type { Draft, SavedPrompt } from '@/components/prompts/draft';
import { messages } from '@/components/prompts/messages';
import { SourceDiff } from '@/components/prompts/prompt-diff';
import { Slot } from '@/components/slots';
import { Field, FormDialog, Input, toast } from '@/components/ui';
import { readDocument } from '@/lib/domain/prompt/edit';

export function SaveDialog({ saved, draft, onClose }: { saved: SavedPrompt; draft: Draft; onClose(): void }) {
  const [t, c] = [useMessages(messages), useMessages(common)];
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
      action={c.save}
      write={save}
      onSubmit={() =>
        save.mutate({ id: saved.id, source: draft.source, base: draft.base, note: note.trim() || undefined })
      }
      onClose={onClose}
    >
      <SourceDiff before={saved} after={draft} />
      <Slot of="SaveNote" prompt={saved.id} tags={tags} />
      <Field label={t.note} optional>
        <Input value={note} onValue={setNote} maxLength={500} autoFocus />
      </Field>
    </FormDialog>
  );
}
