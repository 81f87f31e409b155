import type { ComponentProps } from 'react';
import { useRead } from '../api';
import { Select } from '../ui';

export function ProviderSelect(props: Omit<ComponentProps<typeof Select<string>>, 'options'>) {
  const providers = useRead('GET /providers', { limit: 1000 }).data?.items ?? [];
  return <Select {...props} options={providers.map(({ id, baseUrl }) => ({ value: id, label: id, hint: baseUrl }))} />;
}
