import { useRead, useUrlState } from '../api';
import { useMessages } from '../i18n';
import { EmptyCard, Loaded, optionsFor, Segmented } from '../ui';
import { behaviourMessages } from './messages';
import { PERIOD_MINUTES, PeriodChanges, type PeriodName } from './period-changes';

/** Each is seconds of a worker's time. */
const MOST_PROMPTS = 3;
const PERIODS = Object.keys(PERIOD_MINUTES) as PeriodName[];

/** Apart from the charts' period, since this one is a week unless chosen. */
function usePeriod() {
  const [state, setState] = useUrlState({ period: 'week' });
  return [
    PERIODS.find((name) => name === state.period) ?? 'week',
    (period: PeriodName) => setState({ period }),
  ] as const;
}

export function ChangesPeriodFilter() {
  const t = useMessages(behaviourMessages);
  const [period, setPeriod] = usePeriod();
  return <Segmented label={t.period} value={period} onValue={setPeriod} options={optionsFor(PERIODS, t)} />;
}

function busiestFirst(bundles: { prompt: string; turns: number }[]) {
  const turnsOf = new Map<string, number>();
  for (const { prompt, turns } of bundles) turnsOf.set(prompt, (turnsOf.get(prompt) ?? 0) + turns);
  return [...turnsOf].sort((one, other) => other[1] - one[1]).map(([prompt]) => prompt);
}

/** The chosen prompt, or else the busiest. */
export function ChangesTab({ scope }: { scope: { prompt: string; environment: string } }) {
  const t = useMessages(behaviourMessages);
  const [period, onPeriod] = usePeriod();
  const environment = scope.environment || undefined;
  const traffic = useRead('GET /ratios', { environment, minutes: PERIOD_MINUTES[period] }, { enabled: !scope.prompt });
  const card = (prompt: string) => <PeriodChanges key={prompt} {...{ prompt, environment, period, onPeriod }} />;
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
