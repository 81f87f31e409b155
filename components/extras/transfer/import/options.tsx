import { useId, useState } from 'react';
import type { Input } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { useChoices } from '@/components/prompts/choices';
import { FormField, optionsFor, Select, TextInput } from '@/components/ui';
import { importMessages, TOOL_NAMES } from './messages';

export type ImportOptionsInput = Pick<Input<'POST /imports'>, 'format' | 'model' | 'existing'>;
type Props = { options: ImportOptionsInput; onOptions(changed: ImportOptionsInput): void };

export function OptionFields({ options, onOptions }: Props) {
  const [t, list, { model: models }] = [useMessages(importMessages), useId(), useChoices()];
  const [model, setModel] = useState(options.model ?? '');
  const takeModel = () => model.trim() !== (options.model ?? '') && onOptions({ model: model.trim() || undefined });
  const formats = Object.entries({ '': t.recognise, spreadsheet: t.spreadsheet, ...TOOL_NAMES });
  return (
    <div className="grid gap-3 sm:grid-cols-[1fr_1fr_1.6fr]">
      <FormField label={t.format}>
        <Select
          value={options.format ?? ''}
          onValue={(format) => onOptions({ format: (format || undefined) as ImportOptionsInput['format'] })}
          options={formats.map(([value, label]) => ({ value, label }))}
        />
      </FormField>
      <FormField label={t.existing}>
        <Select
          value={options.existing ?? 'skip'}
          onValue={(existing) => onOptions({ existing })}
          options={optionsFor(['skip', 'revise'], t)}
        />
      </FormField>
      <FormField label={t.model} hint={t.modelHint}>
        <TextInput
          value={model}
          onValue={setModel}
          onEnter={takeModel}
          onBlur={takeModel}
          list={list}
          placeholder={t.practiceModel}
        />
      </FormField>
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
