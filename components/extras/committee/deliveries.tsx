import { useMessages } from '@/components/i18n';
import { Callout } from '@/components/ui';
import { meetingMessages } from './messages';
import type { MeetingOutput } from './types';

/** What became of the minutes at each webhook, the last time that they were sent. */
export function DeliveryList({ deliveries }: Pick<MeetingOutput, 'deliveries'>) {
  const t = useMessages(meetingMessages);
  return deliveries.map(({ webhook, state, error }) => {
    const stage = state === 'waiting' && error ? 'retrying' : state;
    const tone = ({ sent: 'ok', waiting: 'neutral', retrying: 'warn', failed: 'danger' } as const)[stage];
    return (
      <Callout key={webhook} tone={tone} title={t[stage](webhook)}>
        {error && <span className="wrap-anywhere">{error}</span>}
      </Callout>
    );
  });
}
