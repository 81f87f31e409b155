import { ShieldCheck, ShieldX, Zap } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { hrefTo } from '@/components/api';
import { AddToCorpus } from '@/components/corpora/add-to-corpus';
import { useFormat, useLocale, useMessages } from '@/components/i18n';
import { guardName, reasonText } from '@/components/turns/guard-names';
import { useModelName } from '@/components/turns/model-name';
import { historyInTrace } from '@/components/turns/sent-messages';
import { TraceView } from '@/components/turns/trace-view';
import { Badge, Bubble, Callout, ProblemNote, SideSheet, Spinner } from '@/components/ui';
import { playgroundMessages } from './messages';
import type { SideOutcome, SimulatedTurnOutput } from './use-chat';

/** The rows that the model was shown. Each opens in its corpus. */
const UsedRows = ({ rows }: Pick<SimulatedTurnOutput, 'rows'>) => (
  <ol className="divide-y overflow-hidden rounded-lg border">
    {rows.map(({ corpus, _id, input, output }) => (
      <li key={`${corpus} ${_id}`}>
        <Link
          prefetch={false}
          href={`${hrefTo('/corpora', corpus)}?row=${encodeURIComponent(_id)}`}
          className="block px-3 py-2 -outline-offset-2 hover:bg-hover"
        >
          <span className="flex items-baseline justify-between gap-3">
            <span className="wrap-anywhere line-clamp-2">{input}</span>
            <span className="max-w-1/3 shrink-0 truncate text-faint text-xs">{corpus}</span>
          </span>
          <span className="wrap-anywhere line-clamp-3 text-muted">{output}</span>
        </Link>
      </li>
    ))}
  </ol>
);

/** The customer's turn that was replayed. A row made from the reply is erased with them. */
type Origin = { requestId?: string };

function AnswerView({
  text,
  problem,
  model,
  latencyMs,
  trace,
  rows,
  requestId,
}: NonNullable<SideOutcome['answer']> & Origin) {
  const [t, locale, { duration }] = [useMessages(playgroundMessages), useLocale(), useFormat()];
  const modelName = useModelName();
  const [isOpen, setOpen] = useState(false);
  const actions = trace.verdicts.filter(({ guard, outcome }) => guard === 'actions' && outcome === 'pass');
  const guards = new Map(
    trace.verdicts
      .filter(({ outcome }) => outcome !== 'pass')
      .map(({ guard, outcome, reason }) => [
        [guardName(guard, locale), reason && reasonText(reason, locale)].filter(Boolean).join(' · '),
        outcome,
      ]),
  );
  return (
    <div className="flex min-w-0 flex-col gap-1.5">
      {problem && (
        <Callout tone="danger" title={problem.cause}>
          {problem.fix}
        </Callout>
      )}
      {text && <Bubble from="bot">{text}</Bubble>}
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {[...actions.entries()].map(([order, { detail = '' }]) => (
          <Badge key={order} tone="accent" icon={Zap}>
            {t.simulated(detail)}
          </Badge>
        ))}
        {[...guards].map(([guard, outcome]) => (
          <Badge
            key={guard}
            tone={outcome === 'refuse' ? 'danger' : 'warn'}
            icon={outcome === 'refuse' ? ShieldX : ShieldCheck}
          >
            {guard}
          </Badge>
        ))}
      </div>
      <p className="wrap-anywhere px-1 text-faint text-xs">
        {model && `${modelName(model)} · `}
        {duration(latencyMs)} ·{' '}
        <button type="button" className="link" onClick={() => setOpen(true)}>
          {t.how}
        </button>
      </p>
      {isOpen && (
        <SideSheet
          title={t.how}
          description={trace.question}
          size="lg"
          footer={
            text && (
              <AddToCorpus
                input={trace.question}
                output={text}
                history={historyInTrace(trace)}
                prompt={trace.lock?.prompt}
                requestId={requestId}
              />
            )
          }
          onClose={() => setOpen(false)}
        >
          <TraceView trace={trace} rowsUsed={rows && <UsedRows rows={rows} />} />
        </SideSheet>
      )}
    </div>
  );
}

export function ReplyView({ outcome, requestId }: { outcome: SideOutcome | undefined } & Origin) {
  const t = useMessages(playgroundMessages);
  if (outcome?.answer) return <AnswerView {...outcome.answer} requestId={requestId} />;
  if (outcome?.error) return <ProblemNote error={outcome.error} />;
  return (
    <Bubble from="bot" className="flex items-center gap-2 text-muted">
      <Spinner /> {t.answering}
    </Bubble>
  );
}
