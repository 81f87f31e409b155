import { Ban, Check, Minus, X } from 'lucide-react';
import { useLocale, useMessages } from '@/components/i18n';
import { Badge, type ColorTone, cn, TONE_CLASSES } from '@/components/ui';
import { MOTION_STATE_NAMES, SEAT_NAMES, SEATS, STANCE_NAMES } from '@/lib/domain/committee/names';
import type { MotionState } from '@/lib/domain/release/ruling';
import { committeeMessages } from './messages';
import type { MotionSummaryOutput } from './types';

export const STATE_TONES: Record<MotionState, ColorTone> = {
  open: 'warn',
  passed: 'ok',
  rejected: 'danger',
  vetoed: 'danger',
  lapsed: 'neutral',
  withdrawn: 'neutral',
};

export const STANCES = {
  for: { icon: Check, tone: 'ok' },
  against: { icon: X, tone: 'danger' },
  abstain: { icon: Minus, tone: 'neutral' },
  veto: { icon: Ban, tone: 'danger' },
} as const;

export function MotionBadge({ state }: { state: MotionState }) {
  const locale = useLocale();
  return (
    <Badge dot tone={STATE_TONES[state]}>
      {MOTION_STATE_NAMES[state][locale]}
    </Badge>
  );
}

/** One mark for each seat, always in the same order. */
export function VoteMarks({ votes, waitingFor }: MotionSummaryOutput) {
  const t = useMessages(committeeMessages);
  const locale = useLocale();
  const marks = [...SEATS, null].map((seat) => {
    const cast = votes.find((vote) => vote.seat === seat);
    if (!cast && !waitingFor.some((holder) => holder.seat === seat))
      return seat && <span key={seat} className="size-5" />;
    const label = `${seat ? SEAT_NAMES[seat][locale] : cast?.name} · ${cast ? STANCE_NAMES[cast.vote][locale] : t.notYet}`;
    const look = cast && STANCES[cast.vote];
    const colours = look
      ? [TONE_CLASSES[look.tone].soft, TONE_CLASSES[look.tone].text]
      : 'border border-line-strong border-dashed';
    return (
      <span
        key={seat}
        role="img"
        aria-label={label}
        title={label}
        className={cn('grid size-5 place-items-center rounded-full', colours)}
      >
        {look && <look.icon className="size-3 stroke-3" />}
      </span>
    );
  });
  return <span className="flex gap-1">{marks}</span>;
}
