import { useState } from 'react';
import { fieldOf, kindOfChoice } from '@/components/prompts/naming';
import { PRACTICE_MODEL } from '@/components/prompts/starters';
import { Checkbox, Select, Textarea, TextInput } from '@/components/ui';
import { useForm } from './context';
import { type Cursor, cursorKey, cursorText } from './cursor';

type Props = { cursor: Cursor };

const PROSE = /(description|reply|policy|template|text|instruction|content)$/;
export const isProse = (cursor: Cursor) => PROSE.test(cursorKey(cursor)) || cursorText(cursor).includes('\n');

/** An emptied field leaves the file, unless it is an item of a list, which would vanish under the cursor. */
const setText = (cursor: Cursor, text: string) =>
  cursor.set(text || (typeof cursor.path.at(-1) === 'number' ? '' : undefined));

function NumberControl({ cursor }: Props) {
  const scale = /_share$|^ratios\..+\.(min|max)$|min_score/.test(fieldOf(cursor.path)) ? 100 : 1;
  const shown = (value: unknown) =>
    typeof value === 'number' ? String(+(value * scale).toPrecision(12)) : String(value ?? '');
  // While it is typed, "0." must not turn into "0".
  const [typing, setTyping] = useState<string>();
  function type(text: string) {
    setTyping(text);
    const number = Number(text.normalize('NFKC').replace('。', '.'));
    cursor.set(text.trim() ? (Number.isFinite(number) ? +(number / scale).toPrecision(12) : text) : undefined);
  }
  return (
    <div className="relative">
      <TextInput
        inputMode="decimal"
        value={typing ?? shown(cursor.value)}
        placeholder={shown(cursor.form.default)}
        onValue={type}
        onBlur={() => setTyping(undefined)}
      />
      {scale === 100 && <span className="absolute top-1.5 right-2.5 text-faint">%</span>}
    </div>
  );
}

function ModelControl({ cursor }: Props) {
  const { t, choices } = useForm();
  const name = cursorText(cursor);
  const providerOf = (model: string) => (model === PRACTICE_MODEL ? model : model.slice(0, model.indexOf('/') + 1));
  const provider = providerOf(name);
  const providers = [...new Set([...choices.model.map(({ value }) => providerOf(value)), provider])].filter(Boolean);
  const options = providers.map((value) => ({
    value,
    label: value === PRACTICE_MODEL ? choices.model[0]?.label : value.slice(0, -1),
  }));
  const usual = (chosen: string) => choices.model.find(({ value }) => value.startsWith(chosen))?.value ?? chosen;
  return (
    <div className="flex gap-2">
      <Select
        value={provider}
        onValue={(chosen) => cursor.set(usual(chosen))}
        options={options}
        placeholder={t.provider}
        className="flex-1"
      />
      {provider && provider !== PRACTICE_MODEL && (
        <TextInput
          id={undefined}
          aria-label={t.modelName}
          placeholder={t.modelName}
          className="flex-[1.4]"
          value={name.slice(provider.length)}
          onValue={(model) => cursor.set(provider + model.trim())}
        />
      )}
    </div>
  );
}

type OneOfProps = Props & { options: { value: string; label: string }[]; none?: string };

export function OneOf({ cursor, options, none }: OneOfProps) {
  const value = cursorText(cursor) || String(cursor.form.default ?? '');
  const unlisted = value && !options.some((option) => option.value === value) ? [{ value, label: value }] : [];
  return (
    <Select
      value={value}
      onValue={(next) => cursor.set(next || undefined)}
      none={none}
      options={[...options, ...unlisted]}
    />
  );
}

/** Text, a number, or one of some names. */
export function ScalarEditor({ cursor }: Props) {
  const { t, id, choices, label } = useForm();
  const { form } = cursor;
  const kind = kindOfChoice(cursor.path);
  if (kind === 'model') return <ModelControl cursor={cursor} />;
  if (kind && choices[kind].length)
    return <OneOf cursor={cursor} options={choices[kind].filter(({ value }) => kind !== 'prompt' || value !== id)} />;
  if (form.enum) {
    const options = form.enum.map((value) => ({ value: String(value), label: label(String(value)) }));
    return <OneOf cursor={cursor} options={options} none={form.default ? undefined : t.notSet} />;
  }
  if (form.type === 'number' || form.type === 'integer') return <NumberControl cursor={cursor} />;
  const text = { value: cursorText(cursor), onValue: (next: string) => setText(cursor, next) };
  return isProse(cursor) ? <Textarea rows={2} {...text} /> : <TextInput {...text} />;
}

export function SeveralOf({ cursor, options }: Props & { options: unknown[] }) {
  const { t, label } = useForm();
  const chosen = (cursor.value ?? cursor.form.default ?? []) as unknown[];
  function toggle(option: unknown, isOn: boolean) {
    const next = isOn ? [...chosen, option] : chosen.filter((each) => each !== option);
    cursor.set(next.length ? next : undefined);
  }
  return (
    <div className="flex flex-wrap gap-x-5 gap-y-1.5">
      {options.map((option) => (
        <Checkbox
          key={String(option)}
          label={option === 'id' ? t.idNumber : label(String(option))}
          checked={chosen.includes(option)}
          onValue={(isOn) => toggle(option, isOn)}
        />
      ))}
    </div>
  );
}
