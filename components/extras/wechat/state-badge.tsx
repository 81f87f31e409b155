import type { Output } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Badge } from '@/components/ui';
import { wechatMessages } from './messages';

export type ChannelOutput = Output<'GET /channels/{id}'>;

const RECENT_MS = 10 * 60_000;
const TONES = { paused: 'neutral', unfinished: 'warn', troubled: 'danger', answering: 'ok' } as const;

/** An error that persists is met again every minute, so an older one has passed. */
export const isTroubled = ({ errorAt }: ChannelOutput) => !!errorAt && Date.now() - Date.parse(errorAt) < RECENT_MS;

function stateOf(channel: ChannelOutput) {
  if (!channel.enabled) return 'paused';
  if (!channel.account) return 'unfinished';
  return isTroubled(channel) || !channel.isLive || channel.needsKey ? 'troubled' : 'answering';
}

export function ChannelStateBadge({ channel }: { channel: ChannelOutput }) {
  const t = useMessages(wechatMessages);
  const state = stateOf(channel);
  return (
    <Badge tone={TONES[state]} dot>
      {t[state]}
    </Badge>
  );
}
