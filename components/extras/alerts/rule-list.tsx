import { useState } from 'react';
import { type Item, useBase, useMay, useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Loaded, Section, Switch, TextInput } from '@/components/ui';
import type { ThresholdUnit } from '@/lib/domain/alerts/rules';
import { alertMessages } from './messages';

/** What people type, for each one that is stored. */
const SCALES: Record<ThresholdUnit, number> = { share: 100, points: 100, rise: 100, milliseconds: 0.001, score: 1 };

function Rule({ id, name, when, enabled, threshold, unit }: Item<'GET /alerts/rules'>) {
  const t = useMessages(alertMessages);
  const locked = !useMay('alert:manage');
  const [typed, setTyped] = useState<string>();
  const base = useBase({ threshold }, typed !== undefined);
  const scale = unit ? SCALES[unit] : 1;
  const show = (stored: unknown) => (typeof stored === 'number' ? String(+(stored * scale).toPrecision(6)) : undefined);
  const shown = show(threshold);
  const labels = { threshold: t.thresholdOf(name) };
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
        className="wrap-anywhere min-w-0 flex-1 basis-64"
        label={name}
        hint={when}
        checked={enabled}
        disabled={locked}
        onValue={(on) => change.mutate({ id, enabled: on })}
      />
      {unit && (
        <div className="flex items-center gap-2">
          <TextInput
            type="number"
            step="any"
            aria-label={t.thresholdOf(name)}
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

function Rules({ rules }: { rules: Item<'GET /alerts/rules'>[] }) {
  return (
    <ul className="max-w-2xl divide-y rounded-lg border">
      {rules.map((rule) => (
        <Rule key={rule.id} {...rule} />
      ))}
    </ul>
  );
}

export function RuleList() {
  const t = useMessages(alertMessages);
  return (
    <Loaded query={useRead('GET /alerts/rules', {})}>
      {({ items }) => (
        <>
          {items.some(({ isOwn }) => isOwn) && (
            <Section title={t.ownRules} description={t.ownRulesHint}>
              <Rules rules={items.filter(({ isOwn }) => isOwn)} />
            </Section>
          )}
          <Section title={t.rules} description={t.rulesHint}>
            <Rules rules={items.filter(({ isOwn }) => !isOwn)} />
          </Section>
        </>
      )}
    </Loaded>
  );
}
