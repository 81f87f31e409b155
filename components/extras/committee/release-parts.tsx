import { Landmark } from 'lucide-react';
import Link from 'next/link';
import { type ComponentProps, useState } from 'react';
import { hrefTo, useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { stepMessages } from '@/components/releases/step-messages';
import type { ReleaseDialogProps, ReleaseProps } from '@/components/releases/types';
import { type Button, Card, Checkbox, Confirm, DialogButton, LinkButton, Loaded } from '@/components/ui';
import { MotionBadge } from './badges';
import { committeeMessages } from './messages';
import { AdmissionDialog } from './propose-dialogs';
import { VotesCard } from './votes-card';

export function ProposeButton({ release, ...button }: ReleaseProps & ComponentProps<typeof Button>) {
  const t = useMessages(committeeMessages);
  return (
    <DialogButton
      icon={Landmark}
      permission="release:comment"
      dialog={(close) => <AdmissionDialog release={release.id} onClose={close} />}
      {...button}
    >
      {t.propose}
    </DialogButton>
  );
}

export function MotionLink({ release: { motions } }: ReleaseProps) {
  const t = useMessages(committeeMessages);
  const [latest] = motions;
  if (!latest) return null;
  return (
    <LinkButton size="lg" icon={Landmark} href={hrefTo('/governance/motions', latest.id)}>
      {t.numbered(latest.number)}
    </LinkButton>
  );
}

export function MotionsCard({ release: { motions } }: ReleaseProps) {
  const t = useMessages(committeeMessages);
  if (!motions.length) return null;
  return (
    <Card title={t.motions}>
      {motions.map(({ id, number, state }) => (
        <p key={id} className="flex items-center justify-between gap-2">
          <Link href={hrefTo('/governance/motions', id)} className="link">
            {t.numbered(number)}
          </Link>
          <MotionBadge state={state} />
        </p>
      ))}
    </Card>
  );
}

export function EmergencyDialog({ release: { id, digest, replaces }, onClose }: ReleaseDialogProps) {
  const t = useMessages(committeeMessages);
  const steps = useMessages(stepMessages);
  const [replace, setReplace] = useState(false);
  const write = useWrite('POST /releases/{id}/emergency', { quiet: true, onSuccess: onClose });
  return (
    <Confirm
      {...{ write, onClose }}
      danger
      title={steps.emergency}
      description={t.emergencyHint}
      action={t.goLiveNow}
      reason="required"
      disabled={!!replaces && !replace}
      onConfirm={(reason) => write.mutate({ id, digest, reason, replace })}
    >
      {replaces && <Checkbox checked={replace} onValue={setReplace} label={steps.replace(replaces.number)} />}
    </Confirm>
  );
}

export function MotionRecord({ id }: { id: string }) {
  const t = useMessages(committeeMessages);
  return (
    <Loaded query={useRead('GET /motions/{id}', { id })}>
      {(motion) => (
        <VotesCard
          motion={motion}
          title={
            <>
              <Link href={hrefTo('/governance/motions', id)} prefetch={false} className="link">
                {t.numbered(motion.number)}
              </Link>
              <MotionBadge state={motion.state} />
              <span className="wrap-anywhere w-full font-normal text-muted">{motion.title}</span>
            </>
          }
        />
      )}
    </Loaded>
  );
}
