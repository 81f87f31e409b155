import { useState } from 'react';
import { type Item, useBase, useMay, useRead, useWrite } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { Loaded, Switch, TextInput } from '@/components/ui';
import { ruleOf, type ThresholdUnit } from '@/lib/domain/alerts/rules';
import { alertMessages } from './messages';

/** What people type, for each one that is stored. */
const SCALES: Record<ThresholdUnit, number> = { share: 100, points: 100, rise: 100, milliseconds: 0.001, score: 1 };

function Rule({ id, enabled, threshold }: Item<'GET /alerts/rules'>) {
  const t = useMessages(alertMessages);
  const locale = useLocale();
  const locked = !useMay('alert:manage');
  const [typed, setTyped] = useState<string>();
  const base = useBase({ threshold }, typed !== undefined);
  const { name, when, threshold: { unit } = {} } = ruleOf(id);
  const scale = unit ? SCALES[unit] : 1;
  const show = (stored: unknown) => (typeof stored === 'number' ? String(+(stored * scale).toPrecision(6)) : undefined);
  const shown = show(threshold);
  const labels = { threshold: t.thresholdOf(name[locale]) };
  const change = useWrite('PATCH /alerts/rules/{id}', { success: t.saved, labels, show });
  const units = { share: '%', points: t.points, rise: '%', milliseconds: t.seconds, score: '' };

  function save() {
    const forget = () => setTyped(undefined);
    if (!typed || typed === shown) forget();
    else if (!change.isPending) change.mutate({ id, base, threshold: Number(typed) / scale }, { onSettled: forget });
  }
  return (
    <li className="flex flex-wrap items-center justify-end gap-x-4 gap-y-2 px-4 py-2.5">
      <Switch
        className="min-w-0 flex-1 basis-64"
        label={name[locale]}
        hint={when[locale]}
        checked={enabled}
        disabled={locked}
        onValue={(on) => change.mutate({ id, enabled: on })}
      />
      {unit && (
        <div className="flex items-center gap-2">
          <TextInput
            type="number"
            step="any"
            aria-label={t.thresholdOf(name[locale])}
            className="w-20 text-right tabular-nums"
            disabled={locked || !enabled}
            value={typed ?? shown}
            onValue={setTyped}
            onEnter={save}
            onBlur={save}
          />
          <span className="w-14 text-muted text-xs">{units[unit]}</span>
        </div>
      )}
    </li>
  );
}

export function RuleList() {
  const rules = useRead('GET /alerts/rules', {});
  return (
    <Loaded query={rules}>
      {({ items }) => (
        <ul className="max-w-2xl divide-y rounded-lg border">
          {items.map((rule) => (
            <Rule key={rule.id} {...rule} />
          ))}
        </ul>
      )}
    </Loaded>
  );
}
