'use client';

import { ChartSpline, Pencil, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { describeDefinition } from '@/lib/domain/ratio-definitions/catalog';
import { useRouteId, useUrlState } from '../api';
import { useLocale, useMessages } from '../i18n';
import { JudgedRatioPanel } from '../judge/judged-ratio-panel';
import { OWN_RATIOS_HREF, ownRatioHref, type SavedDefinition, useDefinitionsQuery } from '../known-ratios/use-ratios';
import { PeriodFilter, RATIO_SPLITS, ScopeFilters, SplitBy } from '../ratios/filters';
import { ratioMessages } from '../ratios/messages';
import { MetricCards } from '../ratios/metric-card';
import { ratioMetric } from '../ratios/metrics';
import { DEFAULT_SCOPE, selectionOf } from '../ratios/scope';
import { WithSeries } from '../ratios/with-series';
import { Button, Card, DialogButton, EmptyCard, LoadingPage, PageLayout, RemoveDialog, Toolbar } from '../ui';
import { DefinitionFacts } from './definition-facts';
import { nameIn } from './draft';
import { FeedbackSnippet } from './feedback-snippet';
import { editorMessages } from './messages';
import { RatioEditor } from './ratio-editor';
import { RecentMatches } from './recent-matches';

function Chart({ definition }: { definition: SavedDefinition }) {
  const [scope, setScope] = useUrlState({ ...DEFAULT_SCOPE, by: 'arm' });
  const by = RATIO_SPLITS.find((split) => split === scope.by) ?? 'arm';
  const metric = ratioMetric(describeDefinition(definition));
  return (
    <>
      <Toolbar>
        <ScopeFilters scope={scope} onChange={setScope} />
        <SplitBy value={by} onValue={(value) => setScope({ by: value })} choices={RATIO_SPLITS} />
        <span className="grow max-sm:hidden" />
        <PeriodFilter scope={scope} onChange={setScope} />
      </Toolbar>
      <WithSeries selection={selectionOf(scope)} by={by} onNarrow={setScope}>
        {(charted) => <MetricCards metrics={[metric]} {...charted} />}
      </WithSeries>
    </>
  );
}

export function OwnRatioPage() {
  const t = useMessages(editorMessages);
  const { ratioGone, ratioGoneHint } = useMessages(ratioMessages);
  const locale = useLocale();
  const router = useRouter();
  const id = useRouteId();
  const query = useDefinitionsQuery();
  // A copy, so that the draft outlives a colleague's change or removal.
  const [edited, setEdited] = useState<SavedDefinition>();
  const definition = edited ?? query.data?.items.find((one) => one.id === id);
  const back = { href: OWN_RATIOS_HREF, label: t.ownRatios };

  if (!definition) {
    if (!query.data || (query.isFetching && !query.isFetchedAfterMount))
      return <LoadingPage query={{ ...query, data: undefined }} />;
    return (
      <PageLayout title={id} back={back}>
        <EmptyCard icon={ChartSpline} title={ratioGone} description={ratioGoneHint} />
      </PageLayout>
    );
  }
  const name = nameIn(definition.name ?? id, locale);
  if (edited) {
    const onSaved = (saved: SavedDefinition) =>
      saved.id === id ? setEdited(undefined) : router.replace(ownRatioHref(saved.id));
    return (
      <PageLayout title={t.editing(name)} back={back}>
        <RatioEditor saved={edited} onSaved={onSaved} onCancel={() => setEdited(undefined)} />
      </PageLayout>
    );
  }
  const actions = (
    <>
      <Button icon={Pencil} permission="release:run" onClick={() => setEdited(definition)}>
        {t.edit}
      </Button>
      <DialogButton
        icon={Trash2}
        permission="release:run"
        dialog={(close) => (
          <RemoveDialog
            route="DELETE /ratio-definitions/{id}"
            input={{ id }}
            title={t.removeIt(name)}
            description={t.removeHint}
            success={t.removed}
            onClose={close}
            onDone={() => router.replace(OWN_RATIOS_HREF)}
          />
        )}
      >
        {t.remove}
      </DialogButton>
    </>
  );
  const { judge, event, score } = definition;
  return (
    <PageLayout title={name} back={back} actions={actions}>
      <Chart definition={definition} />
      {judge && <JudgedRatioPanel id={id} />}
      <div className="grid items-start gap-4 lg:grid-cols-2">
        <Card title={t.definition}>
          <DefinitionFacts settings={definition} />
          {event && <FeedbackSnippet kind="event" name={event} />}
          {score && <FeedbackSnippet kind="score" name={score} />}
        </Card>
        <RecentMatches definition={definition} />
      </div>
    </PageLayout>
  );
}
