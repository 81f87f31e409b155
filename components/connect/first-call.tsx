import { useState } from 'react';
import { type Input, type Item, useRead } from '../api';
import { useMessages } from '../i18n';
import { Button, ProblemNote, useLock, Waiting } from '../ui';
import { ArrivedTurn } from './first-request';
import { connectMessages } from './messages';

/**
 * The latest call that was passed through to a provider: by the new key, if one was made here. `answered` is the
 * first one seen to succeed, so that the chart holds still while more arrive.
 */
export function useLatestCall(filters: Pick<Input<'GET /turns'>, 'environment' | 'provider' | 'key' | 'from'>) {
  const lock = useLock('conversation:read');
  const of = JSON.stringify(filters);
  const [first, setFirst] = useState<{ of: string; turn: Item<'GET /turns'> }>();
  const answered = first?.of === of ? first.turn : undefined;
  const { data, error } = useRead(
    'GET /turns',
    { ...filters, minutes: 60, limit: 1 },
    { enabled: !lock && Boolean(filters.provider), everyMs: answered ? 10_000 : 1500 },
  );
  const turn = data?.items[0];
  if (turn && !turn.error && !answered) setFirst({ of, turn });
  return { lock, error, turn, answered };
}

type Props = ReturnType<typeof useLatestCall> & { onEditProvider(): void };

export function FirstCallStatus({ lock, error, turn, onEditProvider }: Props) {
  const t = useMessages(connectMessages);
  if (lock) return lock;
  if (error) return <ProblemNote error={error} />;
  if (!turn)
    return (
      <>
        <Waiting>{t.waitingForApp}</Waiting>
        <details>
          <summary className="cursor-pointer">{t.nothingArrives}</summary>
          <ul className="mt-2 flex list-disc flex-col gap-1 pl-5">
            {[t.ifNoError, t.ifUnreachable(location.origin), t.if401, t.if404].map((hint) => (
              <li key={hint}>{hint}</li>
            ))}
          </ul>
        </details>
      </>
    );
  return (
    <>
      <ArrivedTurn turn={turn} tone="ok" title={t.appArrived} />
      {turn.error && (
        <div className="flex flex-wrap items-center gap-3">
          <p className="flex-1 basis-64">{t.afterFailure}</p>
          <Button permission="connection:manage" onClick={onEditProvider}>
            {t.editProvider}
          </Button>
        </div>
      )}
    </>
  );
}
