import { useRead } from '../api';
import { useMessages } from '../i18n';
import { usePrompts } from '../prompts/prompt-select';
import { Select } from '../ui';
import { usePromptName } from './prompt-name';

const BUSIEST = 50;

/** All that a turn's `prompt` can be: saved prompts, an app's own, and any other that is `chosen` already. */
export function useTrafficOptions(chosen: string[]) {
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
  const others = chosen.filter((value) => value && !options.some((option) => option.value === value));
  return [...options, ...others.map((value) => ({ value, label: nameOf(value), hint: undefined }))];
}

export function TrafficFilter({ value, onValue }: { value: string; onValue(prompt: string): void }) {
  const t = useMessages();
  const options = useTrafficOptions([value]);
  return <Select label={t.prompt} none={t.allPrompts} value={value} onValue={onValue} options={options} />;
}
