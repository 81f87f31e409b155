import { useState } from 'react';
import type { Item } from '@/components/api';
import { useRead, useWrite } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { Callout, Confirm, RadioCards } from '@/components/ui';
import { STANCE_NAMES } from '@/lib/domain/committee/names';
import type { Stance } from '@/lib/domain/committee/tally';
import { committeeMessages } from './messages';
import type { MotionProps } from './types';

/** Who opened a release and why, by which people tell rivals apart. */
export const describeRival = ({ openedBy, note }: Item<'GET /releases'>) =>
  [openedBy.name, note].filter(Boolean).join(' · ');

type Answer = { value: string; label: string; hint?: string; vote: Stance; proposal?: string };

export function VoteDialog({ motion, onClose }: MotionProps & { onClose(): void }) {
  const t = useMessages(committeeMessages);
  const locale = useLocale();
  const { id, kind, proposals, seat, mayConclude } = motion;
  const voting = useWrite('POST /motions/{id}/votes', { quiet: true, onSuccess: onClose });
  const concluding = useWrite('POST /motions/{id}/conclusion', { quiet: true, onSuccess: onClose });
  const plain = (vote: Stance, label = STANCE_NAMES[vote][locale]): Answer => ({ value: vote, label, vote });
  const inReview = useRead('GET /releases', { state: 'review' }, { enabled: kind === 'choice' }).data?.items;
  const backing = proposals.map(({ id: proposal, number }): Answer => {
    const release = inReview?.find((one) => one.id === proposal);
    return {
      value: proposal,
      label: t.forRelease(number),
      hint: release && describeRival(release),
      vote: 'for',
      proposal,
    };
  });
  const answers = [
    ...(kind === 'choice' ? [...backing, plain('against', t.noneOfThem)] : [plain('for'), plain('against')]),
    ...(seat ? [plain('abstain')] : []),
    ...(seat === 'legal' ? [plain('veto')] : []),
  ];
  const [value, setValue] = useState('');
  const answer = answers.find((one) => one.value === value);

  function cast(reason: string) {
    if (!answer) return;
    const { vote, proposal } = answer;
    if (mayConclude) concluding.mutate({ id, vote: vote === 'for' ? 'for' : 'against', reason });
    else voting.mutate({ id, vote, proposal, reason });
  }

  return (
    <Confirm
      title={motion.title}
      description={kind === 'review' && t.reviewStakes}
      action={mayConclude ? t.conclude : t.castVote}
      danger={value === 'veto'}
      disabled={!answer}
      reason={value === 'veto' || mayConclude ? 'required' : 'optional'}
      write={mayConclude ? concluding : voting}
      onConfirm={cast}
      onClose={onClose}
    >
      <RadioCards
        label={t.vote}
        value={value}
        onValue={setValue}
        options={answers}
        className="grid-cols-2 sm:grid-flow-row"
      />
      {value === 'veto' && <Callout tone="danger">{t.vetoHint}</Callout>}
    </Confirm>
  );
}
