import { Hourglass } from 'lucide-react';
import { useEffect } from 'react';
import { stepAt } from '@/lib/domain/release/plan';
import { useRead } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import type { CanaryResultsOutput, ReleaseProps } from '../releases/types';
import { useFolded } from '../sandbox/fold';
import { Callout, Card, EmptyState, Loaded, Stat } from '../ui';
import { EvidenceChart } from './evidence-chart';
import { type Measure, MeasureTable, useReadsStatistics } from './measure-table';
import { resultMessages } from './result-messages';

/** How a reply is worded does not win a test. */
const isGoal = ({ kind }: Measure) => ['builtIn', 'event', 'score'].includes(kind);
const isOwn = ({ kind }: Measure) => kind !== 'builtIn';

/** A signal that the app never sends would read as a perfect score, or as none completed. */
function withData(measures: CanaryResultsOutput['measures']) {
  const isSent = ({ canary, live }: CanaryResultsOutput['measures'][number]) => !!canary.value || !!live.value;
  const completes = measures.some((measure) => measure.name === 'completed' && isSent(measure));
  return measures.filter((measure) => {
    if (isOwn(measure)) return false;
    if (measure.name === 'incomplete') return (measure.canary.value ?? 1) < 1 || (measure.live.value ?? 1) < 1;
    if (measure.name === 'trueCompletion') return completes;
    const isSignal = ['completed', 'clicked', 'escalated', 'thumbsDown'].includes(measure.name);
    return isSignal ? isSent(measure) : measure.canary.total + measure.live.total > 0;
  });
}

/** What an A/B test has shown so far, before its table. */
function Winner({ release, measures }: ReleaseProps & Pick<CanaryResultsOutput, 'measures'>) {
  const [t, format, locale] = [useMessages(resultMessages), useFormat(), useLocale()];
  const [better, worse] = ['better', 'worse'].map((wanted) =>
    format.list(measures.filter(({ verdict }) => verdict === wanted).map(({ label }) => label[locale])),
  );
  const undecided = measures.some(({ p }) => p !== null) ? t.noWinner : t.noData;
  const [title = undecided, second] = [better && t.betterOn(better), worse && t.worseOn(worse)].filter(Boolean);
  return (
    <Callout tone={worse ? 'warn' : better ? 'ok' : 'neutral'} title={title}>
      {second && <p>{second}</p>}
      {release.state === 'canary' && (better || worse) && <p>{t.promoteWinner}</p>}
    </Callout>
  );
}

function OwnRatios({ watched, measures, slowMs }: CanaryResultsOutput) {
  const t = useMessages(resultMessages);
  const all: Measure[] = [...watched, ...measures.map((measure) => ({ ...measure, isShownOnly: true }))].filter(isOwn);
  const { rows, note } = useFolded(all, ({ difference }) => Math.abs(difference ?? 0), 'border-t px-4 py-2.5');
  if (!rows.length) return null;
  return (
    <>
      <MeasureTable label={t.ownRatios} measures={rows} slowMs={slowMs} />
      {note}
    </>
  );
}

function Findings({ release, results }: ReleaseProps & { results: CanaryResultsOutput }) {
  const t = useMessages(resultMessages);
  const format = useFormat();
  const readsStatistics = useReadsStatistics();
  const { exposures, proof, slowMs, trail } = results;
  const { state, plan } = release;
  // A canary that has outrun the estimate is still waiting for something.
  const timeNeededMs = plan.kind === 'ab' ? results.timeNeededMs : results.timeNeededMs || null;
  const count = (value: number) => `${results.atLeast ? '≥ ' : ''}${format.number(value)}`;
  const rest = [
    results.waiting > 0 && t.waiting(count(results.waiting)),
    results.uncounted > 0 && t.uncounted(count(results.uncounted)),
  ]
    .filter(Boolean)
    .join(' ');
  if (!trail.length) {
    const hint = `${t.thinHint(format.duration(plan.window))} ${rest}`;
    return <EmptyState icon={Hourglass} title={t.noData} description={hint} className="py-8" />;
  }
  const table = (label: string, measures: Measure[]) =>
    measures.length > 0 && <MeasureTable key={label} label={label} measures={measures} slowMs={slowMs} />;
  const watched = [table(t.watched, withData(results.watched)), <OwnRatios key="own" {...results} />];
  const isOwnWorse = results.watched.some((measure) => isOwn(measure) && measure.verdict === 'worse');
  const tables = [...(isOwnWorse ? watched.toReversed() : watched), table(t.outcomes, withData(results.measures))];
  return (
    <>
      <div className="flex flex-col gap-4 p-4">
        {plan.kind === 'ab' && (
          <Winner release={release} measures={[...results.measures, ...results.watched.filter(isOwn)].filter(isGoal)} />
        )}
        <div className="grid grid-cols-2 gap-4 sm:grid-cols-3">
          <Stat
            label={t.exposures}
            value={format.number(exposures.canary)}
            hint={t.againstLive(format.number(exposures.live))}
          />
          {state === 'canary' && !!plan.steps[stepAt(plan, release.percent)]?.need && (
            <Stat label={t.proof} value={exposures.canary ? `${Math.floor(proof * 100)}%` : t.noData} />
          )}
          {state === 'canary' && (
            <Stat
              label={t.timeNeeded}
              value={timeNeededMs === null ? '—' : timeNeededMs ? format.duration(timeNeededMs) : t.enough}
              hint={timeNeededMs === null ? t.unknown : timeNeededMs > 0 && t.roughly}
            />
          )}
        </div>
        {rest && <p className="text-muted text-xs">{rest}</p>}
        {exposures.canary > 0 && <EvidenceChart release={release} trail={trail} />}
      </div>
      {plan.kind === 'ab' ? tables.toReversed() : tables}
      <p className="border-t px-4 py-2.5 text-faint text-xs">
        {readsStatistics && t.validity} {t.sameTime}
      </p>
    </>
  );
}

export function CanaryResults({ release }: ReleaseProps) {
  const t = useMessages(resultMessages);
  const { id, state, plan } = release;
  const everyMs = Math.min(Math.max(plan.look, 2000), 30_000);
  const query = useRead('GET /releases/{id}/results', { id }, { everyMs: state === 'canary' && everyMs });
  const { refetch } = query;
  // A decision by Reins comes with the evidence behind it.
  useEffect(() => {
    if (state !== 'canary') refetch({ cancelRefetch: false });
  }, [state, refetch]);
  return (
    <Card flush title={plan.kind === 'ab' ? t.abTitle : t.title} description={t.hint}>
      {query.data ? (
        <Findings release={release} results={query.data} />
      ) : (
        <div className="p-4">
          <Loaded query={query} />
        </div>
      )}
    </Card>
  );
}
