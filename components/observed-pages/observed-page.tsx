'use client';

import Link from 'next/link';
import { useState } from 'react';
import { NO_SYSTEM_PROMPT, numberOfObserved } from '@/lib/domain/observed/ids';
import { FRESH, type Output, useMay, useRead, useRouteId, useUrlState } from '../api';
import { useFormat, useMessages } from '../i18n';
import { usePromptName } from '../observed/prompt-name';
import { PeriodFilter } from '../ratios/filters';
import { RatioCharts } from '../ratios/ratio-charts';
import { DEFAULT_SCOPE, type RatioSelection, selectionOf, turnsHref } from '../ratios/scope';
import { rowHref, rowsOf } from '../turn-pages/timeline';
import { useTurnColumns } from '../turn-pages/turn-columns';
import { Badge, Button, Callout, DataTable, EmptyState, Loaded, PageLayout, Section } from '../ui';
import { AdoptDialog } from './adopt-dialog';
import { observedMessages } from './messages';
import { PromptText } from './prompt-text';
import { SwitchOver } from './switch-over';

/** Rows. A tool loop is one row of several turns. */
const LATEST = 5;
const CHARTED = ['error', 'latency', 'emoji'] as const;

function LatestTurns({ selection }: { selection: RatioSelection }) {
  const t = useMessages(observedMessages);
  const turns = useRead('GET /turns', { ...selection, limit: 5 * LATEST }, FRESH);
  const columns = useTurnColumns({ withPrompt: false });
  const all = (
    <Link href={turnsHref(selection)} className="link">
      {t.allTurns}
    </Link>
  );
  return (
    <Section title={t.latestTurns} actions={all}>
      <DataTable
        label={t.latestTurns}
        query={turns}
        rows={turns.data && rowsOf(turns.data.items).slice(0, LATEST)}
        rowKey={({ latest }) => latest.requestId}
        href={(row) => rowHref(row, '')}
        empty={<EmptyState title={t.noTurns} className="py-8" />}
        columns={columns}
      />
    </Section>
  );
}

function Group({ id, turns, models, adoptedAs }: Output<'GET /observed-prompts/{id}'>) {
  const t = useMessages(observedMessages);
  const { list } = useFormat();
  const name = usePromptName()(id);
  const mayRead = useMay('conversation:read');
  const isOnePrompt = numberOfObserved(id) !== undefined;
  const text = useRead('GET /observed-prompts/{id}/text', { id }, { enabled: mayRead && isOnePrompt });
  const [isAdopting, setAdopting] = useState(false);
  const [scope, setScope] = useUrlState({ ...DEFAULT_SCOPE, prompt: id });
  const selection = selectionOf(scope);
  const adopt = isOnePrompt && (
    <Button
      variant={adoptedAs ? undefined : 'primary'}
      permission="prompt:write"
      disabled={!text.data}
      onClick={() => setAdopting(true)}
    >
      {adoptedAs ? t.adoptAgain : t.adopt}
    </Button>
  );
  return (
    <PageLayout
      title={name}
      back={{ href: '/prompts', label: t.prompts }}
      badges={<Badge tone={adoptedAs ? 'ok' : 'neutral'}>{adoptedAs ? t.adoptedAs(adoptedAs) : t.passedThrough}</Badge>}
      description={t.about(turns, list(models.slice(0, 3)))}
      actions={adopt}
    >
      {adoptedAs && mayRead && <SwitchOver id={id} prompt={adoptedAs} />}
      {!isOnePrompt && <Callout>{id === NO_SYSTEM_PROMPT ? t.noSystemPrompt : t.ungrouped}</Callout>}
      {isOnePrompt && !mayRead && <Callout>{t.mayNotRead}</Callout>}
      {isOnePrompt && mayRead && <Loaded query={text}>{(read) => <PromptText text={read} />}</Loaded>}
      <Section
        title={t.ratios}
        actions={
          <>
            <Link href={`/ratios?${new URLSearchParams({ tab: 'changes', prompt: id })}`} className="link mr-2">
              {t.whatChanged}
            </Link>
            <Link href={`/ratios?${new URLSearchParams({ prompt: id, minutes: scope.minutes })}`} className="link mr-2">
              {t.allRatios}
            </Link>
            <PeriodFilter scope={scope} onChange={setScope} />
          </>
        }
      >
        <RatioCharts {...selection} only={CHARTED} by="model" />
      </Section>
      {mayRead && <LatestTurns selection={selection} />}
      {isAdopting && text.data && (
        <AdoptDialog id={id} text={text.data} adoptedAs={adoptedAs} onClose={() => setAdopting(false)} />
      )}
    </PageLayout>
  );
}

export function ObservedPage() {
  const t = useMessages(observedMessages);
  const id = useRouteId();
  const name = usePromptName()(id);
  const query = useRead('GET /observed-prompts/{id}', { id }, FRESH);
  if (query.data) return <Group key={id} {...query.data} />;
  return (
    <PageLayout title={name} back={{ href: '/prompts', label: t.prompts }}>
      <Loaded query={query} />
    </PageLayout>
  );
}
