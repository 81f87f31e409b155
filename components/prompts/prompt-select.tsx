import type { ComponentProps } from 'react';
import { useRead } from '@/components/api';
import { Select } from '@/components/ui';

export const usePrompts = () => useRead('GET /prompts', { limit: 1000 }).data?.items;

type Props = Omit<ComponentProps<typeof Select<string>>, 'options'> & {
  /** The words for choosing no prompt, such as "All". Its value is ''. */
  none?: string;
};

export function PromptSelect({ none, ...props }: Props) {
  const options = (usePrompts() ?? []).map(({ id, name }) => ({
    value: id,
    label: name || id,
    hint: name && name !== id ? id : undefined,
  }));
  if (props.value && !options.some(({ value }) => value === props.value))
    options.push({ value: props.value, label: props.value, hint: undefined });
  return <Select {...props} options={none ? [{ value: '', label: none }, ...options] : options} />;
}
