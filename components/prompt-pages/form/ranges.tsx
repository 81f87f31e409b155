import { Trash2 } from 'lucide-react';
import { useState } from 'react';
import { defineMessages, useLocale, useMessages } from '@/components/i18n';
import { useDefinitions, useRatios } from '@/components/known-ratios/use-ratios';
import { Checkbox, FormField, IconButton, TextInput } from '@/components/ui';
import { isObject } from '@/lib/domain/json';
import { toMilliseconds } from '@/lib/domain/prompt/languages/duration';
import type { KnownRatio } from '@/lib/domain/ratio-definitions/catalog';
import { useForm } from './context';
import { ScalarEditor } from './controls';
import { type Cursor, cursorText } from './cursor';
import { AddMenu, ErrorNote } from './parts';

const messages = defineMessages({
  up: { en: 'A rise is intended', zh: '上升属于预期' },
  down: { en: 'A fall is intended', zh: '下降属于预期' },
  intendedHint: {
    en: 'The canary will not roll back for it. Without a limit on that side, this holds for one release.',
    zh: '灰度不会因此回滚。如果没有设定该方向的界限，只对一次发布有效。',
  },
  seconds: { en: 's', zh: '秒' },
  latency: { en: 'Time to a whole reply', zh: '给出完整回复的用时' },
  cost: { en: "In the currency of your models' prices", zh: '币种与模型价格一致' },
  idle: {
    en: 'No ratio of this name counts this prompt, so this range has no effect.',
    zh: '没有同名的比率统计此提示词，因此这个范围不起作用。',
  },
});

type Props = { cursor: Cursor };

/** What a new ceiling starts at, since it cannot be empty. */
const CEILINGS: Partial<Record<string, object>> = { latency: { max_p95: '10s' }, cost: { max_per_1000: 10 } };

function Seconds({ cursor }: Props) {
  const t = useMessages(messages);
  const [typing, setTyping] = useState<string>();
  const seconds = toMilliseconds(cursorText(cursor)) / 1000;
  function type(text: string) {
    setTyping(text);
    const typed = text.normalize('NFKC').replace('。', '.').trim();
    cursor.set(Number(typed) > 0 ? `${Number(typed)}s` : typed);
  }
  return (
    <div className="relative">
      <TextInput
        inputMode="decimal"
        value={typing ?? (seconds ? String(seconds) : cursorText(cursor))}
        onValue={type}
        onBlur={() => setTyping(undefined)}
      />
      <span className="absolute top-1.5 right-2.5 text-faint">{t.seconds}</span>
    </div>
  );
}

function Range({ cursor, name, ratio }: Props & { name: string; ratio?: KnownRatio }) {
  const [{ t: form, label, error }, t, locale] = [useForm(), useMessages(messages), useLocale()];
  const isLoaded = !!useDefinitions();
  const id = String(cursor.path.at(-1));
  const intended = cursor.at('intended');
  const worse = ratio?.unit === 'share' && ratio.worse !== 'neither' && ratio.worse;
  const meaning = id === 'latency' || id === 'cost' ? t[id] : (ratio?.meaning[locale] ?? (isLoaded && t.idle));
  const isIntended = intended.value === worse;
  return (
    <fieldset aria-label={name} className="flex min-w-0 flex-col gap-2 rounded-lg border bg-subtle px-3.5 pt-2 pb-3.5">
      <div className="-mr-1.5 flex items-start gap-2">
        <div className="wrap-anywhere min-w-0 flex-1 pt-1">
          <h3 className="font-medium">{name}</h3>
          <p className="text-faint text-xs">{meaning}</p>
        </div>
        <IconButton icon={Trash2} size="sm" label={form.remove(name)} onClick={() => cursor.set(undefined)} />
      </div>
      <div className="grid grid-cols-2 gap-x-4">
        {Object.keys(cursor.form.properties ?? {})
          .filter((key) => key !== 'intended')
          .map((key) => (
            <FormField key={key} label={label(key)} error={error(cursor.at(key))}>
              {key === 'max_p95' ? <Seconds cursor={cursor.at(key)} /> : <ScalarEditor cursor={cursor.at(key)} />}
            </FormField>
          ))}
      </div>
      {worse && (
        <Checkbox
          label={t[worse]}
          hint={isIntended ? t.intendedHint : undefined}
          checked={isIntended}
          onValue={(isOn) => intended.set(isOn ? worse : undefined)}
        />
      )}
      <ErrorNote>{error(cursor) ?? error(intended)}</ErrorNote>
    </fieldset>
  );
}

/** The prompt's `ratios`: ranges for the built-in ratios and the project's own, and ceilings. */
export function RangesEditor({ cursor }: Props) {
  const [{ id: prompt, label }, locale] = [useForm(), useLocale()];
  const ratios = useRatios(String(prompt));
  const find = (id: string) => ratios.find((ratio) => ratio.id === id);
  const nameOf = (id: string) => find(id)?.name[locale] ?? (id === 'cost' ? label(id) : id);
  const stated = Object.keys(isObject(cursor.value) ? cursor.value : {});
  const own = ratios.filter(({ kind }) => kind !== 'builtIn').map(({ id }) => id);
  const free = [...Object.keys(cursor.form.properties ?? {}), ...own].filter((id) => !stated.includes(id));
  return (
    <div className="flex flex-col gap-2.5">
      {stated.map((id) => (
        <Range key={id} cursor={cursor.at(id)} name={nameOf(id)} ratio={find(id)} />
      ))}
      {free.length > 0 && (
        <AddMenu
          cursor={cursor}
          options={free.map((id) => [nameOf(id), () => cursor.at(id).set(CEILINGS[id] ?? {})])}
        />
      )}
    </div>
  );
}
