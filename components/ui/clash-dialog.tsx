import { useState } from 'react';
import { isObject } from '@/lib/domain/json';
import type { FieldClash, MergeChoice } from '@/lib/domain/merge/fields';
import type { ClashQuestion } from '../api/rebase';
import { defineMessages, useFormat, useMessages } from '../i18n';
import { Callout } from './callout';
import { Facts } from './card';
import { RadioCards } from './choice';
import { FormDialog } from './dialog';

const messages = defineMessages({
  title: { en: 'Somebody else has saved this too', zh: '别人也保存了这里' },
  choose: {
    en: 'You both changed these. Choose what stays. All other changes, yours and theirs, are kept.',
    zh: '你们都改了下面的内容，请选择保留哪一个。双方的其他修改都会保留。',
  },
  mine: { en: 'Yours', zh: '你的' },
  theirs: { en: 'Theirs', zh: '对方的' },
  both: { en: 'Both', zh: '都保留' },
  bothHint: { en: 'Theirs, then yours', zh: '对方的在前，你的在后' },
  others: { en: 'They changed these, which stay', zh: '对方改了这些，保存后仍会保留' },
  replaces: (fields: string) => ({
    en: `They may have changed this too, and saving replaces it: ${fields}`,
    zh: `对方可能也改了这一项，保存会覆盖它：${fields}`,
  }),
  on: { en: 'On', zh: '开' },
  off: { en: 'Off', zh: '关' },
  empty: { en: 'None', zh: '无' },
});

const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

type Props = { question: ClashQuestion; onAnswer(choices?: MergeChoice[]): void };

export function FieldClashDialog({ question: { clashes, unseen, others, labels = {}, show }, onAnswer }: Props) {
  const [t, format] = [useMessages(messages), useFormat()];
  const [choices, setChoices] = useState(clashes.map(({ isProse }): MergeChoice => (isProse ? 'both' : 'mine')));
  const labelOf = (key: string) => (typeof labels[key] === 'string' ? labels[key] : key);

  function inWords(value: unknown): string {
    const own = show?.(value);
    if (own) return own;
    if (typeof value === 'boolean') return value ? t.on : t.off;
    if (Array.isArray(value)) return value.map(inWords).join(', ') || t.empty;
    if (isObject(value)) {
      const set = Object.entries(value).filter(([, inner]) => inner !== undefined);
      return set.map(([key, inner]) => `${labelOf(key)} ${inWords(inner)}`).join('\n') || t.empty;
    }
    const text = String(value ?? '');
    return INSTANT.test(text) ? format.dateTime(text) : text || t.empty;
  }
  const quoted = (value: unknown) => (
    <span className="wrap-anywhere block max-h-48 overflow-y-auto whitespace-pre-wrap text-ink text-sm">
      {inWords(value)}
    </span>
  );
  const optionsOf = (clash: FieldClash) => [
    ...(['mine', 'theirs'] as const).map((side) => ({
      value: side as MergeChoice,
      label: t[side],
      hint: quoted(clash[side]),
    })),
    ...(clash.isProse ? [{ value: 'both' as const, label: t.both, hint: t.bothHint }] : []),
  ];
  return (
    <FormDialog
      size={clashes.some(({ isProse }) => isProse) ? 'lg' : 'md'}
      title={t.title}
      description={clashes.length > 0 && t.choose}
      action={t.save}
      onSubmit={() => onAnswer([...choices])}
      onClose={() => onAnswer()}
    >
      {[...clashes.entries()].map(([order, clash]) => {
        const label = labelOf(clash.path.at(-1) as string);
        return (
          <div key={order} className="flex flex-col gap-1.5">
            <p className="font-medium">{label}</p>
            <RadioCards
              label={label}
              value={choices[order] as MergeChoice}
              onValue={(choice) => setChoices(choices.with(order, choice))}
              options={optionsOf(clash)}
            />
          </div>
        );
      })}
      {Object.keys(others).length > 0 && (
        <div className="flex flex-col gap-1.5">
          <p className="font-medium">{t.others}</p>
          <Facts items={Object.entries(others).map(([key, value]) => [labelOf(key), inWords(value)])} />
        </div>
      )}
      {unseen.length > 0 && <Callout tone="warn">{t.replaces(format.list(unseen.map(labelOf)))}</Callout>}
    </FormDialog>
  );
}
