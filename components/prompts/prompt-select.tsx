import type { ComponentProps } from 'react';
import { useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Select } from '@/components/ui';

export const usePrompts = () => useRead('GET /prompts', { limit: 1000 }).data?.items;

type Props = Omit<ComponentProps<typeof Select<string>>, 'options'>;

export function PromptSelect(props: Props) {
  const options = (usePrompts() ?? []).map(({ id, name }) => ({
    value: id,
    label: name || id,
    hint: name && name !== id ? id : undefined,
  }));
  if (props.value && !options.some(({ value }) => value === props.value))
    options.push({ value: props.value, label: props.value, hint: undefined });
  return <Select {...props} options={options} />;
}

/** In a toolbar, where no prompt means all of them. */
export function PromptFilter(props: Pick<Props, 'value' | 'onValue'>) {
  const t = useMessages();
  return <PromptSelect {...props} label={t.prompt} none={t.allPrompts} />;
}
