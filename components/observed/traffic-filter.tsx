import { useRead } from '../api';
import { useMessages } from '../i18n';
import { usePrompts } from '../prompts/prompt-select';
import { Select } from '../ui';
import { usePromptName } from './prompt-name';

const BUSIEST = 50;

/** Chooses among all that a turn's `prompt` can be: saved prompts, and then an app's own. */
export function TrafficFilter({ value, onValue }: { value: string; onValue(prompt: string): void }) {
  const t = useMessages();
  const nameOf = usePromptName();
  const observed = useRead('GET /observed-prompts', { limit: BUSIEST }).data?.items ?? [];
  const options = [
    ...(usePrompts() ?? []).map(({ id, name }) => ({
      value: id,
      label: name || id,
      hint: name && name !== id ? id : undefined,
    })),
    ...observed.map(({ id, opening, model }) => ({
      value: id,
      label: nameOf(id),
      hint: opening ? `${opening.slice(0, 40).toWellFormed()}…` : model,
    })),
  ];
  if (value && !options.some((option) => option.value === value))
    options.push({ value, label: nameOf(value), hint: undefined });
  return <Select label={t.prompt} none={t.allPrompts} value={value} onValue={onValue} options={options} />;
}
