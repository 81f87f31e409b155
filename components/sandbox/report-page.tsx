'use client';

import { Printer } from 'lucide-react';
import { SessionGate } from '../access/session-gate';
import { hrefTo, useRead, useRouteId } from '../api';
import { SandboxChanges, useSandboxChanges } from '../behaviour/sandbox-changes';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { ReleaseChanges } from '../releases/changes';
import { PlanCard } from '../releases/plan-card';
import { SignaturesCard } from '../releases/signatures';
import { ReleaseStateBadge } from '../releases/state-badge';
import type { ReleaseProps } from '../releases/types';
import { Button, Facts, Loaded, PageLayout, Section, usePrintColours } from '../ui';
import { CommentList } from './comments';
import { SandboxFindings } from './findings';
import { sandboxMessages } from './messages';

function Sheet({ release }: ReleaseProps) {
  const [t, format, locale] = [useMessages(sandboxMessages), useFormat(), useLocale()];
  const { id, prompt, number, environment, openedBy, openedAt, note, digest, sandbox, signatures } = release;
  const isComparing = useSandboxChanges({ release, forRecord: true })?.isLoading;
  const facts: [string, string][] = [
    [t.environment, environmentName(environment, locale)],
    [t.openedBy, `${openedBy.name} · ${format.dateTime(openedAt)}`],
    [t.note, note ?? ''],
    ...signatures
      .filter(({ valid }) => valid)
      .map(({ name, at }): [string, string] => [t.signedBy(name), format.dateTime(at)]),
    [t.digest, digest],
  ];
  return (
    <PageLayout
      title={t.printTitle(prompt, number)}
      back={{ href: hrefTo('/releases', id), label: t.release }}
      badges={<ReleaseStateBadge {...release} />}
      actions={
        <Button variant="primary" icon={Printer} loading={isComparing} className="print:hidden" onClick={() => print()}>
          {t.print}
        </Button>
      }
    >
      <Facts className="wrap-anywhere" items={facts.filter(([, value]) => value)} />
      <ReleaseChanges release={release} />
      {sandbox.report && (
        <Section title={t.title}>
          <SandboxChanges release={release} forRecord />
          <SandboxFindings id={id} fingerprint={sandbox.report.fingerprint} replies={10} casesOnly />
        </Section>
      )}
      <CommentList release={release} readOnly />
      <div className="grid break-inside-avoid items-start gap-4 sm:grid-cols-2 print:[&_button]:hidden">
        <PlanCard release={release} />
        <SignaturesCard release={release} />
      </div>
    </PageLayout>
  );
}

function Report() {
  const query = useRead('GET /releases/{id}', { id: useRouteId() });
  return <Loaded query={query}>{(release) => <Sheet release={release} />}</Loaded>;
}

/** All that the signers saw, on a page of its own with no panel around it. */
export function ReportPage() {
  usePrintColours();
  return (
    <SessionGate>
      <main className="mx-auto max-w-4xl [print-color-adjust:exact] [&_tr]:break-inside-avoid print:[&_[aria-haspopup]]:hidden print:[&_header>a]:hidden">
        <Report />
      </main>
    </SessionGate>
  );
}
