import { X } from 'lucide-react';
import { useRead, useUrlState } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Button, EmptyCard, Loaded, optionsFor, Segmented } from '../ui';
import { behaviourMessages } from './messages';
import { PERIOD_MINUTES, PeriodChanges, type PeriodName } from './period-changes';

/** Each is seconds of a worker's time. */
const MOST_PROMPTS = 3;
const PERIODS = Object.keys(PERIOD_MINUTES) as PeriodName[];

/** Apart from the charts' period, since this one is a week unless chosen. A link to a past week gives `to`. */
function usePeriod() {
  const [state, setState] = useUrlState({ period: 'week', from: '', to: '' });
  return {
    period: PERIODS.find((name) => name === state.period) ?? 'week',
    to: new Date(state.to).toJSON() ?? undefined,
    onPeriod: (period: PeriodName) => setState({ period }),
    endNow: () => setState({ from: '', to: '' }),
  };
}

export function ChangesPeriodFilter() {
  const [t, { dateMinute }] = [useMessages(behaviourMessages), useFormat()];
  const { period, to, onPeriod, endNow } = usePeriod();
  return (
    <>
      {to && (
        <Button icon={X} tooltip={t.untilNow} onClick={endNow}>
          {t.until(dateMinute(to))}
        </Button>
      )}
      <Segmented label={t.period} value={period} onValue={onPeriod} options={optionsFor(PERIODS, t)} />
    </>
  );
}

function busiestFirst(bundles: { prompt: string; turns: number }[]) {
  const turnsOf = new Map<string, number>();
  for (const { prompt, turns } of bundles) turnsOf.set(prompt, (turnsOf.get(prompt) ?? 0) + turns);
  return [...turnsOf].sort((one, other) => other[1] - one[1]).map(([prompt]) => prompt);
}

/** The chosen prompt, or else the busiest. */
export function ChangesTab({ scope }: { scope: { prompt: string; environment: string } }) {
  const t = useMessages(behaviourMessages);
  const { period, to, onPeriod } = usePeriod();
  const environment = scope.environment || undefined;
  const traffic = useRead(
    'GET /ratios',
    { environment, to, minutes: PERIOD_MINUTES[period] },
    { enabled: !scope.prompt },
  );
  const card = (prompt: string) => <PeriodChanges key={prompt} {...{ prompt, environment, to, period, onPeriod }} />;
  if (scope.prompt) return card(scope.prompt);
  return (
    <Loaded query={traffic}>
      {({ items }) => {
        const prompts = busiestFirst(items);
        return (
          <>
            {!prompts.length && <EmptyCard title={t.noTraffic} description={t.noTrafficHint} />}
            {prompts.slice(0, MOST_PROMPTS).map(card)}
            {prompts.length > MOST_PROMPTS && <p className="text-muted">{t.otherPrompts}</p>}
          </>
        );
      }}
    </Loaded>
  );
}
