import { useRead } from '../api';
import { useMessages } from '../i18n';
import type { ReleaseProps } from '../releases/types';
import { Callout, Card } from '../ui';
import { ChangeList, Compared } from './change-list';
import { behaviourMessages } from './messages';
import type { ChangesOutput } from './types';

/** A young canary gains much with every turn, and is cheap to compare. */
const refreshMs = (changes?: ChangesOutput) => (changes?.tooFew ? 10_000 : 60_000);

export function CanaryChanges({ release: { id, state } }: ReleaseProps) {
  const t = useMessages(behaviourMessages);
  const isRunning = state === 'canary';
  const query = useRead('GET /releases/{id}/canary/behaviour-changes', { id }, { everyMs: isRunning && refreshMs });
  const { liveTotal = 0, candidateTotal = 0 } = query.data ?? {};
  const hasTurns = liveTotal + candidateTotal > 0;
  const place = { names: { live: t.live, candidate: t.canary } };
  const tooFew = <Callout title={t.tooFew}>{isRunning || hasTurns ? t.tooFewCustomers : t.turnsGone}</Callout>;
  const description = [hasTurns && t.ofArms(candidateTotal, liveTotal), t.onlyInforms].filter(Boolean).join(' ');
  return (
    <Card title={t.onCanary} description={description}>
      <Compared query={query}>{(changes) => <ChangeList changes={changes} place={place} tooFew={tooFew} />}</Compared>
    </Card>
  );
}
