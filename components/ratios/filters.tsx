'use client';

import { useList, useRead } from '../api';
import { common, environmentName, useLocale, useMessages } from '../i18n';
import { Segmented, Select } from '../ui';
import { messages } from './messages';

export const DEFAULT_SCOPE = { prompt: '', environment: '', minutes: '1440' };
type Scope = typeof DEFAULT_SCOPE;
type Props = { scope: Scope; onChange(change: Partial<Scope>): void };

const PERIODS = { hour: 60, day: 1440, week: 7 * 1440, month: 30 * 1440 };

export const selectionOf = ({ prompt, environment, minutes }: Scope) => ({
  prompt: prompt || undefined,
  environment: environment || undefined,
  minutes: Number(minutes),
});

export function ScopeFilters({ scope, onChange }: Props) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const locale = useLocale();
  const prompts = useList('GET /prompts', { limit: 1000 }).items ?? [];
  const environments = useRead('GET /environments', {}).data?.items ?? [];
  return (
    <>
      <Select
        label={c.prompt}
        value={scope.prompt}
        onValue={(prompt) => onChange({ prompt })}
        options={[
          { value: '', label: t.allPrompts },
          ...prompts.map(({ id, name }) => ({ value: id, label: name || id })),
        ]}
      />
      <Select
        label={c.environment}
        value={scope.environment}
        onValue={(environment) => onChange({ environment })}
        options={[
          { value: '', label: t.allEnvironments },
          ...environments.map(({ id }) => ({ value: id, label: environmentName(id, locale) })),
        ]}
      />
    </>
  );
}

export function PeriodFilter({ scope, onChange }: Props) {
  const t = useMessages(messages);
  const options = Object.entries(PERIODS).map(([name, minutes]) => ({
    value: String(minutes),
    label: t[name as keyof typeof PERIODS],
  }));
  return (
    <Segmented label={t.period} value={scope.minutes} onValue={(minutes) => onChange({ minutes })} options={options} />
  );
}
