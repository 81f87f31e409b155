import { useRead } from '../api';
import { environmentName, useLocale, useMessages } from '../i18n';
import { FormField, Select } from '../ui';

/** `withAll` adds the choice of every environment, whose value is ''. */
type Props = { value: string; onValue(id: string): void; label?: string; withAll?: boolean };

export function EnvironmentSelect({ withAll, ...props }: Props) {
  const [t, locale] = [useMessages(), useLocale()];
  const ids = useRead('GET /environments', {}).data?.items.map(({ id }) => id) ?? [props.value].filter(Boolean);
  const options = ids.map((id) => ({ value: id, label: environmentName(id, locale) }));
  return <Select {...props} none={withAll ? t.allEnvironments : undefined} options={options} />;
}

/** In a toolbar, where no field names it. */
export const EnvironmentFilter = (props: Props) => <EnvironmentSelect {...props} label={useMessages().environment} />;

export const EnvironmentField = (props: Props) => (
  <FormField label={useMessages().environment}>
    <EnvironmentSelect {...props} />
  </FormField>
);
