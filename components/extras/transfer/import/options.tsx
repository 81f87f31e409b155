import { useId, useState } from 'react';
import type { Input as Request } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { useChoices } from '@/components/prompts/choices';
import { Field, Input, Select } from '@/components/ui';
import { messages, TOOL_NAMES } from './messages';

export type Options = Pick<Request<'POST /imports'>, 'format' | 'model' | 'existing'>;
type Props = { options: Options; onOptions(changed: Options): void };

export function OptionFields({ options, onOptions }: Props) {
  const [t, list, { model: models }] = [useMessages(messages), useId(), useChoices()];
  const [model, setModel] = useState(options.model ?? '');
  const takeModel = () => model.trim() !== (options.model ?? '') && onOptions({ model: model.trim() || undefined });
  const formats = Object.entries({ '': t.recognise, spreadsheet: t.spreadsheet, ...TOOL_NAMES });
  return (
    <div className="grid gap-3 sm:grid-cols-[1fr_1fr_1.6fr]">
      <Field label={t.format}>
        <Select
          value={options.format ?? ''}
          onValue={(format) => onOptions({ format: (format || undefined) as Options['format'] })}
          options={formats.map(([value, label]) => ({ value, label }))}
        />
      </Field>
      <Field label={t.existing}>
        <Select
          value={options.existing ?? 'skip'}
          onValue={(existing) => onOptions({ existing })}
          options={(['skip', 'revise'] as const).map((value) => ({ value, label: t[value] }))}
        />
      </Field>
      <Field label={t.model} hint={t.modelHint}>
        <Input
          value={model}
          onValue={setModel}
          onEnter={takeModel}
          onBlur={takeModel}
          list={list}
          placeholder={t.practiceModel}
        />
      </Field>
      <datalist id={list}>
        {models.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </datalist>
    </div>
  );
}
