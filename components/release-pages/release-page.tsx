'use client';

import Link from 'next/link';
import { HOUR_MS } from '@/lib/domain/time';
import { hrefTo, useMay, useRead, useRouteId } from '../api';
import { CanaryChanges } from '../behaviour/canary-changes';
import { SandboxChangesNote } from '../behaviour/sandbox-changes';
import { environmentName, useLocale, useMessages } from '../i18n';
import { SwitchNote, useUnswitched } from '../observed/switch-note';
import { BundleQuality } from '../quality/bundle-quality';
import { RatioCharts } from '../ratios/ratio-charts';
import { ReleaseChanges } from '../releases/changes';
import { ReleaseHistory } from '../releases/history';
import { releaseMessages } from '../releases/messages';
import { PlanCard } from '../releases/plan-card';
import { SignaturesCard } from '../releases/signatures';
import { ReleaseStateBadge } from '../releases/state-badge';
import { stepMessages } from '../releases/step-messages';
import type { ReleaseOutput, ReleaseProps } from '../releases/types';
import { SandboxReportView } from '../sandbox/sandbox-report';
import { ExtraSlot } from '../slots';
import { Badge, Callout, Card, Fingerprint, LoadingPage, PageLayout, RelativeTime, Section } from '../ui';
import { CanaryResults } from './canary-results';
import { ReleaseControls } from './controls';
import { NextStepView } from './next-step';
import { ReplicasBehind, ReplicasCard } from './replicas';
import { ReleaseStages } from './stages';
import { TestersCard } from './testers';

const SHOWN = ['emoji', 'repeat', 'refusedAction', 'contractFailure', 'error', 'latency'] as const;

const refreshMs = (release?: ReleaseOutput) => (release?.sandbox.running ? 700 : 3000);

function Ratios({ release: { prompt, environment, startedAt, endedAt, shares } }: ReleaseProps) {
  const t = useMessages(releaseMessages);
  // Until the app is switched over there is nothing to chart, and Connect is the wrong way on.
  const isUnswitched = useUnswitched(environment).some(({ adoptedAs }) => adoptedAs === prompt);
  if (!startedAt || isUnswitched) return null;
  const around = (moment: string, ms: number) => new Date(Date.parse(moment) + ms).toISOString();
  // A canary has the live arm beside it. Without one, the hour before is the comparison.
  const from = shares.length ? startedAt : around(startedAt, -HOUR_MS);
  const to = endedAt && Date.parse(endedAt) + HOUR_MS < Date.now() ? around(endedAt, HOUR_MS) : undefined;
  return (
    <Section title={t.ratios}>
      <RatioCharts prompt={prompt} environment={environment} only={SHOWN} ownFirst from={from} to={to} />
    </Section>
  );
}

function ReleaseView({ release }: ReleaseProps) {
  const t = useMessages(releaseMessages);
  const locale = useLocale();
  const steps = useMessages(stepMessages);
  const isEngineer = useMay('release:steer');
  const { promotedFrom, emergency } = release;
  const { prompt, number, environment, openedBy, openedAt, note, bundle, state } = release;
  return (
    <PageLayout
      title={`${prompt} #${number}`}
      back={{ href: '/releases', label: t.releases }}
      badges={
        <>
          <ReleaseStateBadge {...release} />
          <Badge>{environmentName(environment, locale)}</Badge>
          {release.justMe && <Badge tone="warn">{t.justMe}</Badge>}
        </>
      }
      description={
        <>
          {note && <p className="wrap-anywhere whitespace-pre-wrap text-ink">{note}</p>}
          <p className="flex flex-wrap items-center gap-x-1.5">
            {t.openedBy(openedBy.name)} · <RelativeTime at={openedAt} /> ·
            <Link href={hrefTo('/prompts', prompt)} className="link">
              {t.prompt}
            </Link>
            {isEngineer && (
              <>
                · <Fingerprint value={bundle} />
              </>
            )}
            {promotedFrom && (
              <Link href={hrefTo('/releases', promotedFrom.id)} className="link">
                {t.promotedFrom(environmentName(promotedFrom.environment, locale), promotedFrom.number)}
              </Link>
            )}
          </p>
        </>
      }
      actions={<ReleaseControls release={release} />}
    >
      <Card flush>
        <ReleaseStages release={release} />
        <NextStepView release={release} />
      </Card>
      {state === 'live' && <SwitchNote prompt={prompt} environment={environment} />}
      <ReplicasBehind release={release} />
      {emergency && (
        <Callout tone="warn" title={steps.emergency} action={<ExtraSlot of="MotionLink" release={release} />}>
          <span className="wrap-anywhere">{emergency}</span>
        </Callout>
      )}
      {release.warnings.map(({ code, message }) => (
        <Callout key={message} tone={['withdrawn', 'vetoed', 'not_set_up'].includes(code) ? 'danger' : 'warn'}>
          {message}
        </Callout>
      ))}
      {state === 'review' && <SandboxChangesNote release={release} />}
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_18rem]">
        <div className="flex min-w-0 flex-col gap-5">
          {release.shares.length > 0 && <CanaryResults release={release} />}
          {release.shares.length > 0 && <CanaryChanges release={release} />}
          <Ratios release={release} />
          <ReleaseChanges release={release} />
          {state === 'review' && (
            <Card title={t.checks}>
              <BundleQuality bundle={bundle} />
            </Card>
          )}
          <SandboxReportView release={release} />
        </div>
        <div className="flex min-w-0 flex-col gap-5">
          <SignaturesCard release={release} />
          <ExtraSlot of="ReleaseSideCard" release={release} />
          <PlanCard release={release} />
          <TestersCard release={release} />
          <ReplicasCard release={release} />
          <ReleaseHistory release={release} />
        </div>
      </div>
    </PageLayout>
  );
}

export function ReleasePage() {
  const query = useRead('GET /releases/{id}', { id: useRouteId() }, { everyMs: refreshMs });
  return query.data ? <ReleaseView release={query.data} /> : <LoadingPage query={query} />;
}
