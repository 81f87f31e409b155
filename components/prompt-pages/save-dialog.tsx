import { useMemo, useState } from 'react';
import { useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import type { PromptDraft, PromptOutput } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { SourceDiff } from '@/components/prompts/prompt-diff';
import { ExtraSlot } from '@/components/slots';
import { FormDialog, FormField, Loaded, RadioCards, Section, TextInput, toast } from '@/components/ui';
import { mergeEdits } from '@/lib/domain/merge/text';
import { readDocument } from '@/lib/domain/prompt/edit';

type Props = { saved: PromptOutput; draft: PromptDraft; onClose(): void };

/** Brings a colleague's revision into the draft. Nothing is saved yet. */
function MergeDialog({ saved, draft, onClose }: Props) {
  const t = useMessages(promptMessages);
  const base = useRead('GET /prompts/{id}/revisions/{number}', { id: saved.id, number: draft.base });
  const [choices, setChoices] = useState<Record<number, 'mine' | 'theirs'>>({});
  const keep = (clash: number) => choices[clash] ?? 'mine';
  const merged = base.data && mergeEdits({ base: base.data.source, mine: draft.source, theirs: saved.source }, keep);
  const lines = (text: string) => (
    <span className="wrap-anywhere whitespace-pre-wrap">{text.trim() || t.removedLines}</span>
  );

  function submit() {
    if (merged) draft.set(merged.text, saved.revision);
    onClose();
  }
  return (
    <FormDialog
      title={t.movedOn(saved.author, saved.revision)}
      description={t.movedOnHint}
      size="lg"
      action={t.merge}
      disabled={!merged}
      onSubmit={submit}
      onClose={onClose}
    >
      <Section title={t.changesBy(saved.author)}>
        <Loaded query={base}>{(old) => <SourceDiff before={old} after={saved} />}</Loaded>
      </Section>
      {[...(merged?.clashes ?? []).entries()].map(([clash, { mine, theirs }]) => (
        <Section key={clash} title={t.clash}>
          <RadioCards
            label={t.clash}
            value={keep(clash)}
            onValue={(side) => setChoices({ ...choices, [clash]: side })}
            options={[
              { value: 'mine', label: t.mine, hint: lines(mine) },
              { value: 'theirs', label: saved.author, hint: lines(theirs) },
            ]}
          />
        </Section>
      ))}
    </FormDialog>
  );
}

function ReviewDialog({ saved, draft, onClose }: Props) {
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

/** A draft that a colleague's save has overtaken is merged first. */
export const SaveDialog = (props: Props) =>
  props.draft.isStale ? <MergeDialog {...props} /> : <ReviewDialog {...props} />;
