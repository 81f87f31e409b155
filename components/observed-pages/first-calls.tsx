import { hasAnswered } from '@/lib/domain/observed/answered';
import { type Output, useRead } from '../api';
import { ArrivedTurn } from '../connect/first-request';
import { useMessages } from '../i18n';
import { turnsHref } from '../ratios/scope';
import { Callout, Waiting } from '../ui';
import { observedMessages } from './messages';

const MONTH_MINUTES = 30 * 1440;
const EVERY_MS = 2000;

const anyAnswered = (figures?: Output<'GET /ratios'>) => Boolean(figures?.items.some(hasAnswered));

/** Whether the app has switched over. A call that was refused, say for a missing variable, does not count. */
export function useFirstCalls(prompt: string, environment: string | undefined, isLive: boolean) {
  const selection = { prompt, environment, minutes: MONTH_MINUTES };
  const { data } = useRead('GET /ratios', selection, {
    enabled: isLive,
    everyMs: (figures) => !anyAnswered(figures) && EVERY_MS,
  });
  const isAnswered = anyAnswered(data);
  const allFailed = !isAnswered && Boolean(data?.items.length);
  const latest = useRead('GET /turns', { ...selection, limit: 1 }, { enabled: allFailed, everyMs: EVERY_MS }).data
    ?.items[0];
  return {
    selection,
    isKnown: isLive && Boolean(data),
    isAnswered,
    failed: allFailed && latest?.error ? latest : undefined,
  };
}

export function FirstCalls({ selection, isKnown, isAnswered, failed }: ReturnType<typeof useFirstCalls>) {
  const t = useMessages(observedMessages);
  if (!isKnown) return null;
  if (failed) return <ArrivedTurn turn={failed} />;
  if (!isAnswered) return <Waiting>{t.waitingForSwitch(selection.prompt)}</Waiting>;
  return (
    <Callout tone="ok" title={t.switched(selection.prompt)} link={{ href: turnsHref(selection), label: t.seeTurns }}>
      {t.switchedHint}
    </Callout>
  );
}
