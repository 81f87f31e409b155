import { X } from 'lucide-react';
import { EnvironmentFilter } from '../environments/environment-select';
import { useLocale, useMessages } from '../i18n';
import { TrafficFilter } from '../observed/traffic-filter';
import { Button, optionsFor, Segmented } from '../ui';
import { ratioMessages } from './messages';
import { NARROWINGS, type ScopeProps } from './scope';
import type { SeriesSplit } from './use-series';

const PERIODS = { hour: 60, day: 1440, week: 7 * 1440, month: 30 * 1440 };

export function ScopeFilters({ scope, onChange }: ScopeProps) {
  const t = useMessages(ratioMessages);
  function shown(name: (typeof NARROWINGS)[number]) {
    if (name === 'arm') return scope.arm === 'canary' ? t.canary : t.live;
    return `${t[name]} ${name === 'bundle' ? scope.bundle.slice(0, 8) : scope[name]}`;
  }
  return (
    <>
      <TrafficFilter value={scope.prompt} onValue={(prompt) => onChange({ prompt, bundle: '' })} />
      <EnvironmentFilter withAll value={scope.environment} onValue={(environment) => onChange({ environment })} />
      {NARROWINGS.filter((name) => scope[name]).map((name) => (
        <Button key={name} icon={X} tooltip={t.clearFilter} onClick={() => onChange({ [name]: '' })}>
          {shown(name)}
        </Button>
      ))}
    </>
  );
}

export function PeriodFilter({ scope: { minutes, from, to }, onChange }: ScopeProps) {
  const t = useMessages(ratioMessages);
  const locale = useLocale();
  const [start, end] = [Date.parse(from), to ? Date.parse(to) : Date.now()];
  if (start < end) {
    const dates = new Intl.DateTimeFormat(locale, {
      month: 'short',
      day: 'numeric',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    });
    return (
      <Button icon={X} tooltip={t.clearFilter} onClick={() => onChange({ from: '', to: '' })}>
        {dates.formatRange(start, end)}
      </Button>
    );
  }
  const options = Object.entries(PERIODS).map(([name, length]) => ({
    value: String(length),
    label: t[name as keyof typeof PERIODS],
  }));
  return (
    <Segmented
      label={t.period}
      value={minutes}
      onValue={(value) => onChange({ minutes: value, from: '', to: '' })}
      options={options}
    />
  );
}

export const RATIO_SPLITS = ['arm', 'prompt', 'bundle', 'channel'] as const;

/** Chooses what each line stands for. */
export function SplitBy({
  value,
  onValue,
  choices,
}: {
  value: SeriesSplit;
  onValue(by: SeriesSplit): void;
  choices: readonly SeriesSplit[];
}) {
  const t = useMessages(ratioMessages);
  return (
    <div className="flex flex-wrap items-center gap-2 text-muted">
      {t.splitBy}
      <Segmented label={t.splitBy} value={value} onValue={onValue} options={optionsFor(choices, t)} />
    </div>
  );
}
