import { useMessages } from '@/components/i18n';
import { FormField, Select, Textarea } from '@/components/ui';
import type { Variable } from '@/lib/domain/prompt/variables';
import { playgroundMessages } from './messages';
import { type TypedVariables, variableKey } from './values';

type Props = { variables: Variable[]; typed: TypedVariables; onTyped(typed: TypedVariables): void };

export function VariableFields({ variables, typed, onTyped }: Props) {
  const t = useMessages(playgroundMessages);
  return variables.map((variable) => {
    const { scope, name, type, required, description, options } = variable;
    const key = variableKey(variable);
    const control = { value: typed[key] ?? '', onValue: (text: string) => onTyped({ ...typed, [key]: text }) };
    const choices = options ?? (type === 'boolean' ? [true, false] : undefined);
    const show = (value: unknown) => (typeof value === 'boolean' ? (value ? t.yes : t.no) : String(value ?? ''));
    const label = (
      <span className="wrap-anywhere">
        {name}{' '}
        <span className="font-normal text-faint text-xs">{scope === 'facts' ? t.fact : required && t.required}</span>
      </span>
    );
    return (
      <FormField key={key} label={label} hint={description}>
        {choices ? (
          <Select
            {...control}
            none={t.notSet}
            options={choices.map((value) => ({ value: String(value), label: show(value) }))}
          />
        ) : (
          <Textarea
            {...control}
            rows={1}
            className="resize-none"
            placeholder={show(variable.default) || (type === 'array' ? t.listHint : '')}
          />
        )}
      </FormField>
    );
  });
}
