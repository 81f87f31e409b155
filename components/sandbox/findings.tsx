import { useEffect } from 'react';
import { MOST_ATTEMPTS } from '@/lib/domain/sandbox/answer';
import { useRead } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { Callout, Loaded, Progress, Section } from '../ui';
import { MeasureList } from './measures';
import { sandboxMessages } from './messages';
import { SandboxReplyList } from './replies';
import type { SandboxReportOutput } from './types';

function Verdict({
  flags,
  risks,
  modelFaults,
  modelNotes = [],
  smoke,
  total,
  cases,
  conversations,
  ...report
}: SandboxReportOutput) {
  const [t, locale] = [useMessages(sandboxMessages), useLocale()];
  const summary = smoke
    ? t.smoke(total)
    : report.live
      ? t.summary(t.size(cases, conversations), report.worse, report.better)
      : t.firstSummary(report.candidate.passed, cases);
  const notPassed = smoke ? 0 : cases - report.candidate.passed;
  const unflagged = !report.live ? t.uncompared : t.clean;
  const title = flags.length ? flags.map((flag) => t[flag]) : [unflagged, notPassed && t.notPassed(notPassed, cases)];
  const askedAgain = report.broken
    ? t.broken(report.broken, MOST_ATTEMPTS)
    : report.broken === 0 && report.worse > 0 && !flags.includes('regression') && t.notEveryTime;
  const isReassuring = !risks.length && !report.worse && !notPassed && report.reach.smallest !== null;
  return (
    <>
      <Callout
        tone={flags.length ? 'danger' : isReassuring ? 'ok' : 'neutral'}
        title={title.filter(Boolean).join(' · ')}
      >
        {modelFaults.map((fault) => (
          <p key={fault.en} className="wrap-anywhere">
            {fault[locale]}
          </p>
        ))}
        {summary} {askedAgain}
      </Callout>
      {risks.length > 0 && (
        <Callout tone="warn" title={t.risks}>
          <ul className="list-disc pl-4">
            {risks.map(({ message }) => (
              <li key={message.en}>{message[locale]}</li>
            ))}
          </ul>
        </Callout>
      )}
      {modelNotes.length > 0 && (
        <Callout tone="neutral" title={t.modelNotes}>
          <ul className="list-disc pl-4 wrap-anywhere">
            {modelNotes.map((note) => (
              <li key={note.en}>{note[locale]}</li>
            ))}
          </ul>
        </Callout>
      )}
    </>
  );
}

export function BlindSpots({ reach: { cases, smallest, chances }, conversations }: SandboxReportOutput) {
  const [t, format] = [useMessages(sandboxMessages), useFormat()];
  // No run is ever certain.
  const chanceText = (chance: number) =>
    chance > 0.99 ? '>99%' : chance < 0.01 ? '<1%' : `${Math.round(chance * 100)}%`;
  return (
    <Section title={t.blind} className="break-inside-avoid">
      <p className="text-muted">
        {smallest === null ? t.noReach : t.reach(cases, format.percent(smallest))} {conversations > 0 && t.beyond}
      </p>
      {smallest !== null && (
        <div className="grid grid-cols-2 gap-x-5 gap-y-3 sm:grid-cols-4">
          {chances.map(({ broken, caught }) => (
            <div key={broken} className="flex flex-col gap-1 text-xs">
              {t.ifBroken(format.percent(broken))}
              <Progress label={t.ifBroken(format.percent(broken))} value={caught} tone={caught < 0.8 ? 'warn' : 'ok'} />
              <span className="text-faint">{t.caught(chanceText(caught))}</span>
            </div>
          ))}
        </div>
      )}
    </Section>
  );
}

/** `casesOnly` is for a record, which outlives customers' words. */
type FindingsProps = { id: string; fingerprint: string; replies: number; casesOnly?: boolean };

export function SandboxFindings({ id, fingerprint, replies, casesOnly }: FindingsProps) {
  const [t, format] = [useMessages(sandboxMessages), useFormat()];
  const query = useRead('GET /releases/{id}/sandbox', { id, casesOnly });
  const { refetch } = query;
  useEffect(() => {
    if (fingerprint) refetch({ cancelRefetch: false });
  }, [fingerprint, refetch]);
  return (
    <Loaded query={query}>
      {(report) => {
        const { finishedAt, reused, cost } = report;
        const facts = [
          finishedAt && format.dateTime(finishedAt),
          reused && t.reused(reused),
          cost && t.spent(format.cost(cost)),
        ];
        return (
          <>
            <Verdict {...report} />
            <div className="flex flex-col gap-6 print:block print:space-y-6">
              <MeasureList {...report} />
              <BlindSpots {...report} />
              <SandboxReplyList key={finishedAt} id={id} report={report} atFirst={replies} casesOnly={casesOnly} />
            </div>
            <p className="border-t pt-3 text-faint text-xs">{facts.filter(Boolean).join(' · ')}</p>
          </>
        );
      }}
    </Loaded>
  );
}
