import type { ReactNode } from 'react';
import { useFormat, useLocale, useMessages } from '@/components/i18n';
import { Badge, Card, PersonView, Progress } from '@/components/ui';
import { SEAT_NAMES, STANCE_NAMES } from '@/lib/domain/committee/names';
import { STANCES } from './badges';
import { committeeMessages } from './messages';
import type { MotionProps } from './types';

export function VotesCard({ motion, title }: MotionProps & { title?: ReactNode }) {
  const t = useMessages(committeeMessages);
  const locale = useLocale();
  const format = useFormat();
  const { votes, waitingFor, proposals, state, quorum, deadline, needsLegal, kind } = motion;
  const unseated = !votes.length && !waitingFor.length;
  return (
    <Card title={title ?? t.votes} description={state === 'open' && t.due(format.dateMinute(deadline))}>
      {votes.map(({ userId, name, seat, vote, proposal, reason }) => {
        const backed = proposals.find(({ id }) => id === proposal);
        return (
          <div key={userId}>
            <div className="flex items-center justify-between gap-2">
              <PersonView name={name} detail={seat && SEAT_NAMES[seat][locale]} />
              <Badge {...STANCES[vote]}>{backed ? t.forRelease(backed.number) : STANCE_NAMES[vote][locale]}</Badge>
            </div>
            {reason && (
              <p className="wrap-anywhere mt-1 ml-9.5 whitespace-pre-wrap border-l-2 pl-2 text-xs">{reason}</p>
            )}
          </div>
        );
      })}
      {waitingFor.map(({ id, name, seat }) => (
        <div key={id} className="flex items-center justify-between gap-2">
          <PersonView name={name} detail={SEAT_NAMES[seat][locale]} />
          <span className="shrink-0 text-faint text-xs">{t.notYet}</span>
        </div>
      ))}
      {unseated && (
        <p className="text-muted">{state !== 'open' ? '—' : kind === 'review' ? t.anyColleague : t.noSeats}</p>
      )}
      {state === 'open' && !unseated && (
        <div className="flex flex-col gap-1.5 border-t pt-3 text-muted text-xs">
          <Progress label={t.quorumLabel} value={Math.min(1, votes.length / quorum)} />
          <p>{t.quorum(votes.length, quorum)}</p>
          {needsLegal && <p>{t.needsLegal}</p>}
        </div>
      )}
    </Card>
  );
}
