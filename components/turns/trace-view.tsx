import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Trace, Verdict } from '@/lib/domain/conversation/turn';
import { hrefTo } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { Badge, CodeBlock, Section, WordDiff } from '../ui';
import { guardName, reasonText } from './guard-names';
import { turnMessages } from './messages';
import { useModelName } from './model-name';
import { SentMessages } from './sent-messages';

const OUTCOME_TONES = { pass: 'ok', change: 'warn', refuse: 'danger' } as const;

/** Each guard's decision, in the order in which they ran. */
function VerdictList({ verdicts }: { verdicts: Verdict[] }) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  return (
    <ul className="flex flex-col gap-2">
      {[...verdicts.entries()].map(([order, { guard, outcome, reason, detail }]) => (
        <li key={order} className="flex items-baseline gap-2.5">
          <Badge tone={OUTCOME_TONES[outcome]}>{t[outcome]}</Badge>
          <span className="wrap-anywhere min-w-0">
            {guardName(guard, locale)}
            <span className="ml-2 text-muted text-xs">
              {[reason && reasonText(reason, locale), detail].filter(Boolean).join(' · ')}
            </span>
          </span>
        </li>
      ))}
    </ul>
  );
}

function RowsUsed({ retrieved }: Pick<Trace, 'retrieved'>) {
  const t = useMessages(turnMessages);
  return [...new Set(retrieved.map(({ corpus }) => corpus))].map((corpus) => (
    <div key={corpus} className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
      <span className="font-medium">{corpus}</span>
      {retrieved
        .filter((match) => match.corpus === corpus)
        .map(({ row }, index) => (
          <Link
            key={row}
            prefetch={false}
            className="link"
            href={`${hrefTo('/corpora', corpus)}?row=${encodeURIComponent(row)}`}
          >
            {t.openRow(index + 1)}
          </Link>
        ))}
    </div>
  ));
}

const CUTS = ['value_too_long', 'too_many_values', 'older_messages_left_out', 'truncated'];

const kindOf = ({ guard, reason = '' }: Verdict) =>
  guard === 'actions' ? 'actions' : CUTS.includes(reason) ? 'cut' : 'guards';

/** How a reply came about. */
export function TraceView({ trace, rowsUsed }: { trace: Trace; rowsUsed?: ReactNode }) {
  const t = useMessages(turnMessages);
  const { duration } = useFormat();
  const modelName = useModelName();
  const { input = {}, facts = {} } = trace;
  return (
    <div className="flex min-w-0 flex-col gap-6">
      {(['guards', 'cut', 'actions'] as const).map((kind) => {
        const verdicts = trace.verdicts.filter((verdict) => kindOf(verdict) === kind);
        return (
          verdicts.length > 0 && (
            <Section key={kind} title={t[kind]}>
              <VerdictList verdicts={verdicts} />
            </Section>
          )
        );
      })}
      {trace.replyBeforeGuards !== undefined && trace.replyBeforeGuards !== trace.reply && (
        <Section title={t.beforeGuards}>
          <div>
            <WordDiff before={trace.replyBeforeGuards} after={trace.reply} />
          </div>
        </Section>
      )}
      {trace.retrieved.length > 0 && (
        <Section title={t.retrieved}>{rowsUsed ?? <RowsUsed retrieved={trace.retrieved} />}</Section>
      )}
      {trace.attempts.length > 0 && (
        <Section title={t.attempts}>
          {[...trace.attempts.entries()].map(([order, { model, ms, error, adapted, retry, skipped }]) => (
            <div key={order} className="flex flex-wrap items-baseline gap-x-3">
              {modelName(model)}
              {retry && <Badge>{t.afterFailure}</Badge>}
              <span className="text-muted tabular-nums">{skipped ? t[skipped] : duration(ms)}</span>
              {error && !skipped && <Badge tone="danger">{error}</Badge>}
              {adapted && <span className="text-muted">{t.adapted(adapted.join(', '))}</span>}
            </div>
          ))}
        </Section>
      )}
      {trace.reasoning && (
        <Section title={t.reasoning}>
          <p className="whitespace-pre-wrap text-muted">{trace.reasoning}</p>
        </Section>
      )}
      {trace.messages.length > 0 && (
        <Section title={t.sent}>
          <SentMessages messages={trace.messages} origins={trace.origins} />
        </Section>
      )}
      {Object.keys({ ...input, ...facts }).length > 0 && (
        <CodeBlock title={t.values} code={JSON.stringify({ input, facts }, null, 2)} wrap />
      )}
    </div>
  );
}
