'use client';

import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, useApi } from '@/components/api';
import { common, useLocale, useMessages } from '@/components/i18n';
import { Field, FormDialog, Input, RadioCards } from '@/components/ui';
import { editSource } from '@/lib/domain/prompt/edit';
import { useCorpora } from './choices';
import { messages } from './messages';
import { usePrompts } from './prompt-select';
import { STARTERS, type StarterName, startFrom } from './starters';

/** From a template, or as a copy of the text `copyOf`. */
export function NewPromptDialog({ copyOf, onClose }: { copyOf?: string; onClose(): void }) {
  const [t, c, locale] = [useMessages(messages), useMessages(common), useLocale()];
  const [api, router, queries] = [useApi(), useRouter(), useQueryClient()];
  const [prompts, corpora] = [usePrompts(), useCorpora()];
  const [starter, setStarter] = useState<StarterName>('support');
  const [typedName, setName] = useState<string>();
  const [typedId, setId] = useState<string>();
  const name = typedName ?? (copyOf ? '' : STARTERS[starter].name[locale]);
  const id = typedId ?? name.trim().toLowerCase().replace(/\s+/g, '-');

  const create = useMutation({
    async mutationFn() {
      const names = { id: id.trim(), name: name.trim() };
      const corpus = t.examplesOf(names.id);
      const { source, rows } = copyOf
        ? {
            source: editSource(copyOf, { path: ['id'], value: names.id }, { path: ['name'], value: names.name }),
            rows: undefined,
          }
        : startFrom(starter, locale, { ...names, corpus });
      if (rows && !corpora?.some((each) => each.id === corpus)) {
        const file = new File([rows.map((row) => JSON.stringify(row)).join('\n')], `${corpus}.jsonl`);
        await api.call('POST /corpora/{id}/import', { id: corpus, file, kind: 'examples', mode: 'append' });
      }
      await api.call('PUT /prompts/{id}', { id: names.id, source });
      router.push(hrefTo('/prompts', names.id));
      onClose();
    },
    onSettled: () => void queries.invalidateQueries(),
  });
  const isTaken = prompts?.some((prompt) => prompt.id === id.trim());
  const options = Object.entries(STARTERS).map(([value, each]) => ({
    value: value as StarterName,
    label: each.name[locale],
    hint: each.hint[locale],
  }));

  return (
    <FormDialog
      title={copyOf ? t.duplicate : t.newPrompt}
      action={t.create}
      write={create}
      disabled={!id.trim() || !name.trim() || isTaken || !corpora}
      onSubmit={() => create.mutate()}
      onClose={onClose}
    >
      {!copyOf && (
        <RadioCards
          label={t.startFrom}
          value={starter}
          onValue={setStarter}
          options={options}
          className="sm:grid-flow-row sm:grid-cols-2"
        />
      )}
      <Field label={c.name}>
        <Input value={name} onValue={setName} maxLength={100} />
      </Field>
      <Field label="ID" hint={t.idHint} error={isTaken && t.idTaken}>
        <Input value={id} onValue={setId} maxLength={100} />
      </Field>
    </FormDialog>
  );
}
