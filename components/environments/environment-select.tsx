import { useRead } from '../api';
import { environmentName, useLocale } from '../i18n';
import { Select } from '../ui';

export function EnvironmentSelect(props: { value: string; onValue(id: string): void; label?: string }) {
  const locale = useLocale();
  const ids = useRead('GET /environments', {}).data?.items.map(({ id }) => id) ?? [props.value];
  return <Select {...props} options={ids.map((id) => ({ value: id, label: environmentName(id, locale) }))} />;
}
