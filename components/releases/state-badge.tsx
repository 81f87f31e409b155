'use client';

import { STATE_NAMES, type State } from '@/lib/domain/release/state';
import { useLocale, useMessages } from '../i18n';
import { Badge, type Tone } from '../ui';
import { messages } from './messages';

const TONE: Record<State, Tone> = {
  review: 'warn',
  canary: 'accent',
  live: 'ok',
  superseded: 'neutral',
  rolled_back: 'danger',
  closed: 'neutral',
};

export function StateBadge({ state, percent, paused }: { state: State; percent: number; paused?: boolean }) {
  const t = useMessages(messages);
  const locale = useLocale();
  return (
    <Badge dot tone={paused ? 'warn' : TONE[state]}>
      {paused ? t.pausedAt(percent) : state === 'canary' ? t.canaryAt(percent) : STATE_NAMES[state][locale]}
    </Badge>
  );
}
