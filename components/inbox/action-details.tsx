import { Check, CircleHelp, Loader, X } from 'lucide-react';
import { useMessages } from '../i18n';
import { Timeline } from '../ui';
import { inboxMessages } from './messages';
import type { ActionOutput } from './parts';

const MARKS = {
  pending: {},
  running: { icon: Loader, tone: 'accent' },
  done: { icon: Check, tone: 'ok' },
  failed: { icon: X, tone: 'danger' },
  unknown: { icon: CircleHelp, tone: 'warn' },
} as const;

/** Data as labelled lines, since staff do not read JSON. */
function Value({ of: value, labels = {} }: { of: unknown; labels?: Record<string, string> }) {
  const t = useMessages(inboxMessages);
  if (typeof value === 'boolean') return value ? t.yes : t.no;
  if (typeof value !== 'object' || value === null)
    return <span className="wrap-anywhere whitespace-pre-wrap">{String(value ?? '—')}</span>;
  const nameOf = (key: string) =>
    Array.isArray(value) ? `${Number(key) + 1}.` : Object.hasOwn(labels, key) ? labels[key] : key;
  return (
    <dl className="grid grid-cols-[fit-content(45%)_minmax(0,1fr)] gap-x-4 gap-y-1">
      {Object.entries(value).map(([key, inner]) => (
        <div key={key} className="contents">
          <dt className="wrap-anywhere text-muted">{nameOf(key)}</dt>
          <dd className="text-ink">
            <Value of={inner} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** What the action is to do, and how far it got. */
export function ActionDetails({ action: { args, labels, steps, tries } }: { action: ActionOutput }) {
  const t = useMessages(inboxMessages);
  return (
    <>
      {Object.keys(args).length > 0 && (
        <div className="rounded-md bg-subtle px-3 py-2.5">
          <Value of={args} labels={labels} />
        </div>
      )}
      {(tries > 0 || steps.length > 1) && (
        <Timeline
          items={steps.map((step) => ({
            key: step.name,
            title: <span className="wrap-anywhere">{step.title}</span>,
            aside: step.tries > 1 && t.tries(step.tries),
            detail:
              step.error ??
              (step.result != null && (
                <div className="max-h-32 overflow-y-auto text-xs">
                  <Value of={step.result} />
                </div>
              )),
            ...MARKS[step.state],
          }))}
        />
      )}
    </>
  );
}
