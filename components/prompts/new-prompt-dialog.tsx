import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, useApi } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { FormDialog, FormField, RadioCards, Select, TextInput } from '@/components/ui';
import { editSource } from '@/lib/domain/prompt/edit';
import { useCorpora } from './choices';
import { promptMessages } from './messages';
import { usePrompts } from './prompt-select';
import { STARTERS, type StarterName, startFrom } from './starters';

type Props = { copyOf?: string; examples?: string; onClose(): void };

/** From a template, or as a copy of the text `copyOf`. `examples` is the corpus to offer first. */
export function NewPromptDialog({ copyOf, examples, onClose }: Props) {
  const [t, locale] = [useMessages(promptMessages), useLocale()];
  const [api, router, queries] = [useApi(), useRouter(), useQueryClient()];
  const [prompts, corpora] = [usePrompts(), useCorpora()];
  const [starter, setStarter] = useState<StarterName>('support');
  const [typedName, setName] = useState<string>();
  const [typedId, setId] = useState<string>();
  const name = typedName ?? (copyOf ? '' : STARTERS[starter].name[locale]);
  const id = typedId ?? name.trim().toLowerCase().replace(/\s+/g, '-');
  const [chosen, setChosen] = useState(examples);
  const own = corpora?.filter(({ kind }) => kind === 'examples') ?? [];
  // Whoever uploads a sheet and then makes a first prompt means to use that sheet.
  const ownCorpus = chosen ?? (prompts?.length ? '' : (own[0]?.id ?? ''));
  const takesExamples = !copyOf && starter !== 'fragment';

  const create = useMutation({
    async mutationFn() {
      const names = { id: id.trim(), name: name.trim() };
      const corpus = t.examplesOf(names.id);
      const { source, rows } = copyOf
        ? {
            source: editSource(copyOf, { path: ['id'], value: names.id }, { path: ['name'], value: names.name }),
            rows: undefined,
          }
        : startFrom(starter, locale, { ...names, corpus, own: takesExamples ? ownCorpus : '' });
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
      {takesExamples && own.length > 0 && (
        <FormField label={t.examples}>
          <Select
            value={ownCorpus}
            onValue={setChosen}
            options={[...own.map(({ id }) => ({ value: id, label: id })), { value: '', label: t.templateExamples }]}
          />
        </FormField>
      )}
      <FormField label={t.name}>
        <TextInput value={name} onValue={setName} maxLength={100} />
      </FormField>
      <FormField label="ID" hint={t.idHint} error={isTaken && t.idTaken}>
        <TextInput value={id} onValue={setId} maxLength={100} />
      </FormField>
    </FormDialog>
  );
}
