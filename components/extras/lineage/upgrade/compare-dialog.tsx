import { useState } from 'react';
import { useRead, useWrite } from '@/components/api';
import { EnvironmentField } from '@/components/environments/environment-select';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { PromptSelect } from '@/components/prompts/prompt-select';
import { FormDialog, FormField, Select } from '@/components/ui';
import { lineageMessages } from '../messages';
import { upgradeMessages } from './messages';

/** Of a longer history, those around the chosen version. */
const MOST_OPTIONS = 200;

/** A revision's number, or a bundle's fingerprint. */
const sideOf = (value: string) => (value.length < 64 ? Number(value) : value);

type Props = { prompt: string; to: string; onStarted(id: string): void; onClose(): void };

export function CompareDialog({ onStarted, onClose, ...given }: Props) {
  const [t, u] = [useMessages(lineageMessages), useMessages(upgradeMessages)];
  const [format, locale] = [useFormat(), useLocale()];
  const [{ prompt, ...chosen }, setChosen] = useState({ ...given, from: '' });
  const [environment, setEnvironment] = useState('production');
  const { revisions = [], releases = [] } =
    useRead('GET /prompts/{id}/lineage', { id: prompt }, { enabled: !!prompt }).data ?? {};
  const start = useWrite('POST /comparisons', { quiet: true, onSuccess: ({ id }) => onStarted(id) });

  const bundles = [...new Map(releases.toReversed().map((release) => [release.bundle, release])).values()].reverse();
  const options = [
    ...bundles.map(({ bundle, number, revision, environment }) => ({
      value: bundle,
      label: `${t.release(number)} · ${t.revision(revision)}`,
      hint: environmentName(environment, locale),
    })),
    ...revisions.map(({ number, author, createdAt, note }) => ({
      value: String(number),
      label: t.revision(number),
      hint: [author, format.date(createdAt), note].filter(Boolean).join(' · '),
    })),
  ];
  const to = chosen.to || String(revisions[0]?.number ?? '');
  const from = chosen.from || String(revisions.find(({ number }) => String(number) === to)?.parent ?? '');
  function select(side: 'from' | 'to', value: string) {
    const first = Math.max(0, options.findIndex((option) => option.value === value) - MOST_OPTIONS / 2);
    const onValue = (next: string) => next && setChosen({ prompt, from, to, [side]: next });
    return (
      <FormField label={u[side]}>
        <Select
          value={value}
          onValue={onValue}
          options={options.slice(first, first + MOST_OPTIONS)}
          disabled={!prompt}
        />
      </FormField>
    );
  }
  return (
    <FormDialog
      title={u.compare}
      description={u.compareHint}
      action={u.start}
      write={start}
      disabled={!from || !to}
      onSubmit={() => start.mutate({ prompt, environment, from: sideOf(from), to: sideOf(to) })}
      onClose={onClose}
    >
      <FormField label={t.prompt}>
        <PromptSelect value={prompt} onValue={(next) => next && setChosen({ prompt: next, from: '', to: '' })} />
      </FormField>
      <div className="grid gap-4 sm:grid-cols-2">
        {select('from', from)}
        {select('to', to)}
      </div>
      <EnvironmentField value={environment} onValue={setEnvironment} />
    </FormDialog>
  );
}
