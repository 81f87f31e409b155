import { type ReleaseState, STATE_NAMES } from '@/lib/domain/release/state';
import { useLocale, useMessages } from '../i18n';
import { useGapOf } from '../providers/use-setup-gaps';
import { Badge, type ColorTone } from '../ui';
import { releaseMessages } from './messages';

const TONE: Record<ReleaseState, ColorTone> = {
  review: 'warn',
  canary: 'accent',
  live: 'ok',
  superseded: 'neutral',
  rolled_back: 'danger',
  closed: 'neutral',
};

type Props = { id?: string; state: ReleaseState; percent: number; paused?: boolean };

export function ReleaseStateBadge({ id, state, percent, paused }: Props) {
  const t = useMessages(releaseMessages);
  const locale = useLocale();
  const gap = useGapOf(state === 'live' || state === 'canary')(id);
  return (
    <Badge dot title={gap?.message} tone={gap ? 'danger' : paused ? 'warn' : TONE[state]}>
      {paused ? t.pausedAt(percent) : state === 'canary' ? t.canaryAt(percent) : STATE_NAMES[state][locale]}
      {gap && ` · ${t.notSetUp}`}
    </Badge>
  );
}
