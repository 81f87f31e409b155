'use client';

import { useEffect, useState } from 'react';
import { type Output, useRead, useWrite } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { Badge, Button, Callout, Card, cn, Loaded, Stat } from '../ui';
import { messages } from './messages';

type Release = Output<'GET /releases/{id}'>;
type Report = Output<'GET /releases/{id}/sandbox'>;
type Reply = Report['replies'][number];

const SHOWN_AT_FIRST = 3;

function Answer({ label, answer: { reply, actions, failure } }: { label: string; answer: Reply['candidate'] }) {
  return (
    <div className={cn('min-w-0 flex-1 basis-56 rounded-md px-3 py-2', failure ? 'bg-danger-soft' : 'bg-subtle')}>
      <p className="text-faint text-xs">{label}</p>
      <p className="wrap-anywhere whitespace-pre-wrap">{failure ?? reply}</p>
      {actions.map((action) => (
        <Badge key={action}>{action}</Badge>
      ))}
    </div>
  );
}

function Replies({ replies }: Pick<Report, 'replies'>) {
  const t = useMessages(messages);
  const [all, setAll] = useState(false);
  const shown = [...replies.entries()].slice(0, all ? undefined : SHOWN_AT_FIRST);
  return (
    <>
      {shown.map(([place, { question, expected, change, live, candidate }]) => (
        <div key={place} className="flex flex-col gap-2 border-t pt-3">
          <p className="wrap-anywhere font-medium">
            {question} {change !== 'same' && <Badge tone={change === 'worse' ? 'danger' : 'ok'}>{t[change]}</Badge>}
          </p>
          <div className="flex flex-wrap gap-2">
            {live && <Answer label={t.live} answer={live} />}
            <Answer label={t.candidate} answer={candidate} />
          </div>
          {expected && !candidate.passed && (
            <p className="wrap-anywhere text-muted text-xs">
              {t.expected}: {expected}
            </p>
          )}
        </div>
      ))}
      {shown.length < replies.length && (
        <Button variant="ghost" size="sm" onClick={() => setAll(true)}>
          {t.showAll(replies.length - shown.length)}
        </Button>
      )}
    </>
  );
}

function Findings({ id, fingerprint }: { id: string; fingerprint: string }) {
  const t = useMessages(messages);
  const format = useFormat();
  const locale = useLocale();
  const query = useRead('GET /releases/{id}/sandbox', { id });
  const { refetch } = query;
  useEffect(() => {
    if (fingerprint) refetch({ cancelRefetch: false });
  }, [fingerprint, refetch]);
  return (
    <Loaded query={query}>
      {({ smoke, total, candidate, live, worse, better, flags, modelFaults, replies }) => {
        const stat = (label: string, text: (side: Report['candidate']) => string) => (
          <Stat label={label} value={text(candidate)} hint={live && t.onLive(text(live))} />
        );
        const titles = flags.map((flag) => (flag === 'regression' ? t.regression(worse, better) : t[flag]));
        return (
          <>
            <Callout
              tone={flags.length ? 'danger' : candidate.couldNotRun ? 'warn' : 'ok'}
              title={titles.join(' · ') || t.clean}
            >
              {modelFaults.map((fault) => (
                <p key={fault.en} className="wrap-anywhere">
                  {fault[locale]}
                </p>
              ))}
              {smoke ? t.smoke(total) : t.cases(total)}
            </Callout>
            <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
              {stat(t.passed, ({ passed }) => `${passed} / ${total}`)}
              {stat(t.couldNotRun, ({ couldNotRun }) => String(couldNotRun))}
              {stat(t.emoji, ({ emoji }) => String(emoji))}
              {stat(t.latency, ({ meanLatencyMs }) => (meanLatencyMs === null ? '—' : format.duration(meanLatencyMs)))}
            </div>
            <Replies replies={replies} />
          </>
        );
      }}
    </Loaded>
  );
}

export function SandboxReport({ release: { id, state, sandbox } }: { release: Release }) {
  const t = useMessages(messages);
  const run = useWrite('POST /releases/{id}/sandbox');
  const { report, running } = sandbox;
  if (!report && state !== 'review') return null;
  const button = (
    <Button
      size="sm"
      permission="release:run"
      tooltip={report ? t.voids : undefined}
      loading={run.isPending || !!running}
      onClick={() => run.mutate({ id })}
    >
      {report ? t.runAgain : t.run}
    </Button>
  );
  return (
    <Card title={t.title} description={!report && t.notRun} actions={state === 'review' && button}>
      {report && <Findings id={id} fingerprint={report.fingerprint} />}
    </Card>
  );
}
