import { Stethoscope } from 'lucide-react';
import { hrefTo, useMay, useRead, useUrlState } from '@/components/api';
import { environmentName, useLocale, useMessages } from '@/components/i18n';
import { useDefinitions } from '@/components/known-ratios/use-ratios';
import { promptHref, usePromptName } from '@/components/observed/prompt-name';
import { releaseMessages } from '@/components/releases/messages';
import { Callout, Card, EmptyCard, LinkButton, Loaded, Select } from '@/components/ui';
import { badness, readingOf } from '@/lib/domain/triage/evidence';
import { LAYERS } from '@/lib/domain/triage/triage';
import { ratioMessages } from '../messages';
import { MetricCards } from '../metric-card';
import { useSymptoms } from '../metrics';
import { type RatioSelection, type ScopeProps, selectionOf, turnsHref } from '../scope';
import { refreshOf } from '../use-series';
import { WithSeries } from '../with-series';
import { TriageSteps } from './triage-steps';

function TriageResult({ selection, ratio }: { selection: RatioSelection & { prompt: string }; ratio?: string }) {
  const t = useMessages(ratioMessages);
  const symptoms = useSymptoms();
  const { seeRelease } = useMessages(releaseMessages);
  const locale = useLocale();
  const promptName = usePromptName();
  const mayReadTurns = useMay('conversation:read');
  const query = useRead('GET /triage', { ...selection, ratio }, { everyMs: refreshOf(selection) });
  return (
    <Loaded query={query}>
      {(triage) => {
        const { layer, release, reading } = triage;
        const metric = symptoms.find(({ id }) => id === triage.ratio);
        const behind = metric?.behind?.(reading.sum / (reading.total || 1));
        const step = triage.steps.find((one) => one.layer === layer);
        const environment = release?.environment ?? selection.environment;
        const about = [
          promptName(selection.prompt),
          environment && environmentName(environment, locale),
          metric?.name[locale],
        ];
        const actions = (
          <>
            {mayReadTurns && layer && (
              <LinkButton size="sm" href={turnsHref({ ...selection, ...behind })}>
                {t.readTurns}
              </LinkButton>
            )}
            <LinkButton size="sm" href={release ? hrefTo('/releases', release.id) : promptHref(selection.prompt)}>
              {release ? seeRelease(release.number) : t.seePrompt}
            </LinkButton>
          </>
        );
        return (
          <>
            {layer && step ? (
              <Callout
                tone={step.verdict === 'cause' ? 'danger' : 'warn'}
                title={(step.verdict === 'cause' ? t.causeIs : t.causeMayBe)(LAYERS[layer].name[locale])}
                action={actions}
              >
                {step.fix}
              </Callout>
            ) : (
              <Callout tone="ok" title={t.nothingToExplain} action={actions}>
                {t.nothingToExplainHint}
              </Callout>
            )}
            <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_22rem]">
              <Card title={t.layers} description={about.filter(Boolean).join(' · ')} className="gap-4">
                <TriageSteps triage={triage} />
              </Card>
              <WithSeries selection={{ ...selection, environment }} by={release ? 'bundle' : 'model'}>
                {(charted) => <MetricCards metrics={metric ? [metric] : []} {...charted} isExplained />}
              </WithSeries>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}

/** With no prompt chosen, the one in which the ratio is worst. */
function WorstPrompt({ selection, ratio }: { selection: RatioSelection; ratio?: string }) {
  const t = useMessages(ratioMessages);
  const worse = useSymptoms().find(({ id }) => id === ratio)?.worse;
  return (
    <Loaded query={useRead('GET /ratios', selection)}>
      {({ items }) => {
        const weigh = (figures: (typeof items)[number]) => {
          if (!ratio) return figures.turns;
          const reading = readingOf(figures, ratio);
          // A prompt in which it was not counted comes last.
          return reading.total ? badness(reading, ratio, worse) * reading.total : -1;
        };
        const [worst] = items.toSorted((a, b) => weigh(b) - weigh(a));
        if (worst) return <TriageResult selection={{ ...selection, prompt: worst.prompt }} ratio={ratio} />;
        return <EmptyCard icon={Stethoscope} title={t.noTraffic} description={t.triageHint} />;
      }}
    </Loaded>
  );
}

export function TriageTab({ scope }: ScopeProps) {
  const t = useMessages(ratioMessages);
  const locale = useLocale();
  const [view, setView] = useUrlState({ ratio: '' });
  const ratio = view.ratio || undefined;
  const selection = selectionOf(scope);
  const { prompt } = selection;
  const symptoms = useSymptoms();
  // An old alert may still lead here.
  const isRemoved = useDefinitions() && ratio && !symptoms.some(({ id }) => id === ratio);
  return (
    <>
      <div className="flex items-center gap-2 text-muted">
        {t.whatMoved}
        <Select
          className="text-ink"
          label={t.whatMoved}
          value={ratio ?? ''}
          onValue={(value) => setView({ ratio: value })}
          none={t.largest}
          options={symptoms.map(({ id, name }) => ({ value: id, label: name[locale] }))}
        />
      </div>
      {isRemoved ? (
        <EmptyCard icon={Stethoscope} title={t.ratioGone} description={t.ratioGoneHint} />
      ) : prompt ? (
        <TriageResult selection={{ ...selection, prompt }} ratio={ratio} />
      ) : (
        <WorstPrompt selection={selection} ratio={ratio} />
      )}
    </>
  );
}
