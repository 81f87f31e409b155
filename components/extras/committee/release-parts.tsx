'use client';

import { ArrowUpRight, Landmark } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { type ComponentProps, useState } from 'react';
import { hrefTo, useRead, useWrite } from '@/components/api';
import { common, environmentName, useLocale, useMessages } from '@/components/i18n';
import { messages as releaseMessages } from '@/components/releases/messages';
import { stepMessages } from '@/components/releases/step-messages';
import type { Asking, Of } from '@/components/releases/types';
import { Button, Card, Checkbox, Confirm, Field, FormDialog, LinkButton, Select } from '@/components/ui';
import { MotionBadge } from './badges';
import { messages } from './messages';
import { AdmissionDialog } from './propose-dialogs';

export function ProposeButton({ release, ...button }: Of & ComponentProps<typeof Button>) {
  const t = useMessages(messages);
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button icon={Landmark} permission="release:comment" onClick={() => setAsking(true)} {...button}>
        {t.propose}
      </Button>
      {asking && <AdmissionDialog release={release.id} onClose={() => setAsking(false)} />}
    </>
  );
}

export function MotionLink({ release: { motions } }: Of) {
  const t = useMessages(messages);
  const [latest] = motions;
  if (!latest) return null;
  return (
    <LinkButton size="lg" icon={Landmark} href={hrefTo('/governance/motions', latest.id)}>
      {t.numbered(latest.number)}
    </LinkButton>
  );
}

export function MotionsCard({ release: { motions } }: Of) {
  const t = useMessages(messages);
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

export function EmergencyDialog({ release: { id, digest, replaces }, onClose }: Asking) {
  const t = useMessages(messages);
  const steps = useMessages(stepMessages);
  const [replace, setReplace] = useState(false);
  const write = useWrite('POST /releases/{id}/emergency', { quiet: true, onSuccess: onClose });
  return (
    <Confirm
      {...{ write, onClose }}
      danger
      title={t.emergency}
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

/** Takes a live bundle on to production, or to another environment. */
export function PromotionButton({ release }: Of) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const steps = useMessages(releaseMessages);
  const locale = useLocale();
  const router = useRouter();
  const [environment, setEnvironment] = useState<string>();
  const all = useRead('GET /environments', {}).data?.items ?? [];
  const others = all.filter(({ id }) => id !== release.environment);
  const write = useWrite('POST /releases/{id}/promotion', {
    quiet: true,
    onSuccess({ id }) {
      setEnvironment(undefined);
      router.push(hrefTo('/releases', id));
    },
  });
  return (
    <>
      <Button
        variant="primary"
        icon={ArrowUpRight}
        permission="release:run"
        onClick={() => setEnvironment('production')}
      >
        {t.toProduction}
      </Button>
      {environment && (
        <FormDialog
          title={environment === 'production' ? t.toProduction : t.promotion}
          description={t.promotionHint}
          action={steps.openRelease}
          write={write}
          onSubmit={() => write.mutate({ id: release.id, environment, note: release.note, plan: 'suggested' })}
          onClose={() => setEnvironment(undefined)}
        >
          {others.length > 1 && (
            <Field label={c.environment}>
              <Select
                value={environment}
                onValue={setEnvironment}
                options={others.map(({ id }) => ({ value: id, label: environmentName(id, locale) }))}
              />
            </Field>
          )}
        </FormDialog>
      )}
    </>
  );
}
