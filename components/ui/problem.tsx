import type { ReactNode } from 'react';
import { ApiError } from '../api/request';
import { useLocale, useMessages } from '../i18n';
import { Button } from './button';
import { Callout } from './callout';
import { Skeleton } from './status';

type Props = { error: Error | null | undefined; onRetry?(): void; className?: string };

/** The cause, the fix and each fault. Nothing without an error. */
export function ProblemNote({ error, onRetry, className }: Props) {
  const t = useMessages();
  const locale = useLocale();
  if (!error) return null;
  const { fix, errors = [] } = error instanceof ApiError ? error.problem : {};
  const faults = errors.map(({ message, line, path }) => {
    const place = line ? { en: `Line ${line}: `, zh: `第 ${line} 行：` }[locale] : path ? `${path}: ` : '';
    return error.message.includes(message) ? '' : place + message;
  });
  return (
    <Callout
      tone="danger"
      title={error.message}
      className={className}
      action={
        onRetry && (
          <Button size="sm" onClick={() => onRetry()}>
            {t.retry}
          </Button>
        )
      }
    >
      {[...new Set(faults)].filter(Boolean).map((fault) => (
        <p key={fault}>{fault}</p>
      ))}
      {fix}
    </Callout>
  );
}

type LoadedProps<Data> = {
  query: { data: Data | undefined; error: Error | null; refetch(): unknown };
  children?(data: Data): ReactNode;
};

/** A skeleton, then the content or the problem. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children?.(query.data);
  if (query.error) return <ProblemNote error={query.error} onRetry={query.refetch} />;
  return <Skeleton lines={4} />;
}

/** Stands in for a page whose title is not known yet. */
export const LoadingPage = ({ query }: Pick<LoadedProps<unknown>, 'query'>) => (
  <div className="mx-auto max-w-6xl p-4 md:p-8">
    <Loaded query={query} />
  </div>
);
