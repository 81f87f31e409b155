import { useState } from 'react';
import { ROLE_NAMES } from '@/lib/domain/access/permissions';
import { type SignerRole, signaturesNeeded } from '@/lib/domain/release/policy';
import { useWrite } from '../api';
import { SandboxChangesNote } from '../behaviour/sandbox-changes';
import { useLocale, useMessages } from '../i18n';
import { stepMessages } from '../releases/step-messages';
import type { ReleaseDialogProps, ReleaseProps } from '../releases/types';
import { Callout, Checkbox, Confirm, Segmented } from '../ui';

/** What starting will do, and the consent to close a running canary. */
function useStart({ release, onClose }: ReleaseDialogProps) {
  const t = useMessages(stepMessages);
  const [replace, setReplace] = useState(false);
  const write = useWrite('POST /releases/{id}/start', { quiet: true, success: t.started, onSuccess: onClose });
  const { id, digest, plan, replaces } = release;
  return {
    write,
    run: (reason?: string) => write.mutate({ id, digest, replace, reason }),
    ready: !replaces || replace,
    effect: plan.steps[0] ? t.goesToCanary(plan.steps[0].percent) : t.goesLive,
    consent: replaces && <Checkbox checked={replace} onValue={setReplace} label={t.replace(replaces.number)} />,
  };
}

function Regression({ release }: ReleaseProps) {
  const t = useMessages(stepMessages);
  return release.sandbox.report?.flagged && <Callout tone="warn">{t.regression}</Callout>;
}

/** Own ratios that were lately removed or weakened, or that this release excuses. */
function WeakerWatches({ release }: ReleaseProps) {
  const t = useMessages(stepMessages);
  const warnings = release.warnings.filter(({ ratio }) => ratio);
  if (!warnings.length) return null;
  return (
    <Callout tone="warn" title={t.weakerWatches}>
      <ul className="wrap-anywhere flex list-disc flex-col gap-1 pl-4">
        {warnings.map(({ code, ratio, message }) => (
          <li key={`${code} ${ratio}`}>{message}</li>
        ))}
      </ul>
    </Callout>
  );
}

export function StartDialog({ release, onClose }: ReleaseDialogProps) {
  const t = useMessages(stepMessages);
  const start = useStart({ release, onClose });
  const needsReason = release.blockers.some(({ code }) => code === 'regression');
  return (
    <Confirm
      title={t.startTitle(release.number)}
      description={start.effect}
      action={t.start}
      write={start.write}
      disabled={!start.ready}
      reason={needsReason ? 'required' : undefined}
      onConfirm={start.run}
      onClose={onClose}
    >
      {needsReason && <Regression release={release} />}
      <WeakerWatches release={release} />
      {start.consent}
    </Confirm>
  );
}

export function SignDialog({ release, onClose }: ReleaseDialogProps) {
  const t = useMessages(stepMessages);
  const locale = useLocale();
  const { id, number, digest, signAs, signatures, policy, blockers, sandbox } = release;
  const [role, setRole] = useState(signAs[0] as SignerRole);
  const start = useStart({ release, onClose });
  const counted = (as: SignerRole) =>
    Math.min(policy.signatures[as] ?? 0, signatures.filter((one) => one.valid && one.as === as).length);
  const isLast = blockers.length === 1 && counted('business') + counted('engineer') >= signaturesNeeded(policy) - 1;
  const starts = isLast && start.ready;
  const sign = useWrite('POST /releases/{id}/signatures', {
    quiet: true,
    success: starts ? undefined : t.signed,
    onSuccess: (signed) => (starts && !signed.blockers.length ? start.run() : onClose()),
  });
  return (
    <Confirm
      title={t.signTitle(number)}
      description={t.signHint}
      action={starts ? t.signAndStart : t.sign}
      write={{ isPending: sign.isPending || start.write.isPending, error: sign.error ?? start.write.error }}
      reason={sandbox.report?.flagged ? 'required' : undefined}
      onConfirm={(reason) => sign.mutate({ id, as: role, digest, reason })}
      onClose={onClose}
    >
      {signAs.length > 1 && (
        <Segmented
          label={t.signAs}
          value={role}
          onValue={setRole}
          options={signAs.map((value) => ({ value, label: ROLE_NAMES[value][locale] }))}
        />
      )}
      {isLast && start.consent}
      {starts && (
        <Callout tone="accent" title={t.lastSignature}>
          {start.effect}
        </Callout>
      )}
      <Regression release={release} />
      <SandboxChangesNote release={release} inDialog />
      <WeakerWatches release={release} />
    </Confirm>
  );
}
