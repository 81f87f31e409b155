import { useState } from 'react';
import { useWrite } from '../api';
import { useMessages } from '../i18n';
import { Callout, FormDialog, FormField, TextInput } from '../ui';
import { observedMessages } from './messages';
import { type ObservedText, variablesIn } from './prompt-text';

type Props = { id: string; text: ObservedText; adoptedAs: string | null; onClose(): void };

export function AdoptDialog({ id, text, adoptedAs, onClose }: Props) {
  const t = useMessages(observedMessages);
  const [name, setName] = useState(id.replace('~', '-prompt-'));
  const adopt = useWrite('POST /observed-prompts/{id}/adoption', {
    quiet: true,
    success: t.adopted,
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t.adoptTitle}
      description={t.adoptHint(variablesIn(text).size, text.cases)}
      action={t.adopt}
      write={adopt}
      disabled={!name.trim()}
      onSubmit={() => adopt.mutate({ id, prompt: name.trim() })}
      onClose={onClose}
    >
      {adoptedAs && !adopt.isPending && !adopt.isSuccess && (
        <Callout tone="warn">{t.alreadyAdopted(adoptedAs)}</Callout>
      )}
      <FormField label={t.promptId} hint={t.promptIdHint}>
        <TextInput value={name} onValue={setName} onFocus={(event) => event.target.select()} />
      </FormField>
    </FormDialog>
  );
}
