import { CircleHelp, CircleX, Zap } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { hrefTo, useList, useMay } from '../api';
import { useMessages } from '../i18n';
import { Badge, Button, cn, Section } from '../ui';
import { sandboxMessages } from './messages';
import type { SandboxReplyOutput, SandboxReportOutput, SideNamesProps } from './types';

const PAGE = 20;

function Answer({ label, answer }: { label: string; answer: SandboxReplyOutput['candidate'] }) {
  const t = useMessages(sandboxMessages);
  const { reply, actions, failure, faults, unsupported, outcome } = answer;
  const notes = unsupported === null ? faults : [...faults, t.unsupported + unsupported];
  const Icon = outcome === 'failed' ? CircleX : CircleHelp;
  return (
    <div
      className={cn(
        'flex min-w-0 flex-1 basis-56 flex-col gap-1 rounded-md px-3 py-2',
        failure ? 'bg-danger-soft' : 'bg-subtle',
      )}
    >
      <p className="text-faint text-xs">{label}</p>
      <p className="wrap-anywhere max-h-64 overflow-y-auto whitespace-pre-wrap empty:hidden print:max-h-none">
        {failure ?? reply}
      </p>
      {[...new Set(actions)].map((action) => (
        <Badge key={action} tone="accent" icon={Zap}>
          {action}
        </Badge>
      ))}
      {notes.map((note) => (
        <p key={note} className={cn('flex gap-1 text-xs', outcome === 'failed' ? 'text-danger' : 'text-warn')}>
          <Icon className="h-lh w-3" />
          <span className="wrap-anywhere min-w-0">{note}</span>
        </p>
      ))}
    </div>
  );
}

export function ExchangeView(props: SandboxReplyOutput & SideNamesProps) {
  const t = useMessages(sandboxMessages);
  const { question, history, expected, change, live, candidate, row, requestId, topic, names = t } = props;
  const isSame = JSON.stringify(live) === JSON.stringify(candidate);
  return (
    <div className="flex break-inside-avoid flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-2 text-faint text-xs empty:hidden">
        {change !== 'same' && <Badge tone={change === 'worse' ? 'danger' : 'ok'}>{t[change]}</Badge>}
        {row && <span>{[t.row(row), topic].filter(Boolean).join(' · ')}</span>}
        {requestId && (
          <Link prefetch={false} href={hrefTo('/turns', requestId)} className="link">
            {t.real}
          </Link>
        )}
      </div>
      {[...history.slice(-4).entries()].map(([place, { role, text }]) => (
        <p key={place} className="wrap-anywhere line-clamp-2 border-l-2 pl-2 text-muted text-xs">
          {role === 'user' ? t.user : t.assistant}
          {text}
        </p>
      ))}
      <p className="wrap-anywhere line-clamp-6 whitespace-pre-wrap font-medium">{question}</p>
      <div className="flex flex-wrap gap-2">
        {live && !isSame && <Answer label={names.live} answer={live} />}
        <Answer label={isSame ? t.sameReply : names.candidate} answer={candidate} />
      </div>
      {expected && candidate.outcome !== 'passed' && (
        <p className="wrap-anywhere text-muted text-xs">{t.expected + expected}</p>
      )}
    </div>
  );
}

export function SandboxReplyList({
  id,
  report,
  atFirst,
  casesOnly,
}: {
  id: string;
  report: SandboxReportOutput;
  atFirst: number;
  casesOnly?: boolean;
}) {
  const t = useMessages(sandboxMessages);
  const mayRead = useMay('conversation:read');
  const [opened, setOpened] = useState(false);
  const all = useList('GET /releases/{id}/sandbox/replies', { id, limit: PAGE, casesOnly }, { enabled: opened });
  const shown = (opened && all.items) || report.replies.slice(0, atFirst);
  return (
    <Section
      title={report.live ? t.differ : t.replies}
      description={report.conversations > 0 && (casesOnly ? t.casesOnly : !mayRead && t.hidden)}
    >
      <div className="flex flex-col gap-5 print:block print:space-y-5">
        {shown.map((reply) => (
          <ExchangeView key={reply.rank} {...reply} />
        ))}
      </div>
      {(opened ? all.hasNextPage : report.replies.length > atFirst) && (
        <Button
          size="sm"
          className="self-start print:hidden"
          loading={all.isFetchingNextPage}
          onClick={() => (opened ? all.fetchNextPage() : setOpened(true))}
        >
          {t.loadMore}
        </Button>
      )}
    </Section>
  );
}
