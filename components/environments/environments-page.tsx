'use client';

import { type FormEvent, type ReactNode, useState } from 'react';
import { ROLE_NAMES } from '@/lib/domain/access/permissions';
import {
  changePolicy,
  DEFAULT_CANARY,
  DEFAULT_POLICIES,
  type PolicyChange,
  SignerRole,
  signaturesNeeded,
} from '@/lib/domain/release/policy';
import { type Item, useBase, useMay, useRead, useWrite } from '../api';
import { environmentName, useLocale, useMessages } from '../i18n';
import { ExtraSlot, useSlot } from '../slots';
import {
  Button,
  Callout,
  Card,
  FormField,
  Loaded,
  PageLayout,
  ProblemNote,
  Select,
  Switch,
  TextInput,
  useLock,
  useUnsaved,
} from '../ui';
import { DurationSelect } from '../ui/duration-select';
import { NewEnvironment, RemoveEnvironment } from './environment-dialogs';
import { environmentMessages } from './messages';

const SPANS = {
  every: ['10m', '30m', '1h', '4h', '1d'],
  look: ['1m', '5m', '15m'],
  window: ['2m', '10m', '30m', '1h'],
};

const Details = ({ children }: { children: ReactNode }) => (
  <div className="ml-10.5 grid grid-cols-2 items-end gap-3">{children}</div>
);

const useProposes = () =>
  useSlot('useMayProposePolicy')
    .map((read) => read())
    .includes(true);

function PolicyForm({ environment }: { environment: Item<'GET /environments'> }) {
  const t = useMessages(environmentMessages);
  const locale = useLocale();
  const manages = useMay('policy:manage');
  const proposes = useProposes();
  const [proposing, setProposing] = useState(false);
  const saved = {
    policy: environment.policy,
    steps: (environment.policy.canary ?? DEFAULT_CANARY).steps.join(', '),
    idle: String(environment.idleHours),
  };
  const [draft, setDraft] = useState<typeof saved>();
  const { policy, steps, idle } = draft ?? saved;
  const edit = (fields: Partial<typeof saved>) => setDraft({ policy, steps, idle, ...fields });
  const change = (fields: PolicyChange) => edit({ policy: changePolicy(policy, fields) });
  const base = useBase({ policy: environment.policy, idleHours: environment.idleHours }, !!draft);
  useUnsaved(!!draft);
  const roles = Object.fromEntries(SignerRole.options.map((role) => [role, ROLE_NAMES[role][locale]]));
  const write = useWrite('PATCH /environments/{id}', {
    labels: { ...t, ...roles, idleHours: t.idle },
    quiet: true,
    success: t.saved,
    onSuccess: () => setDraft(undefined),
  });
  const { canary, signatures } = policy;

  const percents = (steps.match(/[\d.]+/g) ?? []).map(Number);
  const whole = { ...policy, justMe: !!policy.justMe, canary: canary && { ...canary, steps: percents } };

  function save(event: FormEvent) {
    event.preventDefault();
    if (manages) write.mutate({ id: environment.id, base, policy: whole, idleHours: Number(idle) });
    else setProposing(true);
  }

  return (
    <Card flush title={environmentName(environment.id, locale)} actions={<RemoveEnvironment id={environment.id} />}>
      <form onSubmit={save}>
        <fieldset disabled={!manages && !proposes} className="flex min-w-0 flex-col gap-4 p-4">
          <Switch
            label={t.quality}
            hint={t.qualityHint}
            checked={policy.quality === 'block'}
            onValue={(on) => change({ quality: on ? 'block' : 'warn' })}
          />
          <Switch
            label={t.sandbox}
            hint={t.sandboxHint}
            checked={policy.sandbox === 'required'}
            onValue={(on) => change({ sandbox: on ? 'required' : 'optional' })}
          />
          <Switch
            label={t.committee}
            hint={t.committeeHint}
            checked={policy.committee === 'new_prompts'}
            onValue={(on) => change({ committee: on ? 'new_prompts' : 'never' })}
          />
          <Switch
            label={t.signatures}
            hint={t.signaturesHint}
            checked={signaturesNeeded(policy) > 0}
            onValue={(on) => change({ signatures: on ? DEFAULT_POLICIES.production.signatures : {} })}
          />
          {signaturesNeeded(policy) > 0 && (
            <Details>
              {SignerRole.options.map((role) => (
                <FormField key={role} label={ROLE_NAMES[role][locale]}>
                  <Select
                    value={String(signatures[role] ?? 0)}
                    onValue={(count) => change({ signatures: { [role]: Number(count) } })}
                    options={[...new Set([0, 1, 2, 3, signatures[role] ?? 0])].map((count) => ({
                      value: String(count),
                      label: String(count),
                    }))}
                  />
                </FormField>
              ))}
            </Details>
          )}
          <Switch
            label={t.canary}
            hint={t.canaryHint}
            checked={!!canary}
            onValue={(on) => change({ canary: on ? (environment.policy.canary ?? {}) : null })}
          />
          {canary && (
            <Details>
              <FormField label={t.steps}>
                <TextInput required value={steps} onValue={(text) => edit({ steps: text })} />
              </FormField>
              {(['every', 'look', 'window'] as const).map((span) => (
                <FormField key={span} label={t[span]}>
                  <DurationSelect
                    usual={SPANS[span]}
                    value={canary[span]}
                    onValue={(value) => change({ canary: { [span]: value } })}
                  />
                </FormField>
              ))}
            </Details>
          )}
          <Switch
            label={t.justMe}
            hint={t.justMeHint}
            checked={!!policy.justMe}
            onValue={(justMe) => change({ justMe })}
          />
          <div className="border-t pt-4">
            <FormField label={t.idle}>
              <TextInput
                type="number"
                required
                min={0}
                max={8760}
                disabled={!manages}
                step="any"
                className="w-28"
                value={idle}
                onValue={(text) => edit({ idle: text })}
              />
            </FormField>
          </div>
          <ProblemNote error={draft && write.error} />
        </fieldset>
        {draft && (
          <footer className="flex flex-wrap items-center justify-end gap-2 border-t bg-subtle px-4 py-3">
            <p className="flex-1 basis-48 text-muted text-xs">{manages && t.voids}</p>
            <Button onClick={() => setDraft(undefined)}>{t.discard}</Button>
            {manages && proposes && <Button onClick={() => setProposing(true)}>{t.propose}</Button>}
            <Button type="submit" variant="primary" loading={write.isPending}>
              {manages ? t.save : t.propose}
            </Button>
          </footer>
        )}
      </form>
      {proposing && (
        <ExtraSlot
          of="PolicyProposalDialog"
          environment={environment.id}
          before={base.policy}
          after={whole}
          onClose={() => setProposing(false)}
        />
      )}
    </Card>
  );
}

export function EnvironmentsPage() {
  const t = useMessages(environmentMessages);
  const lock = useLock('policy:manage');
  const proposes = useProposes();
  const environments = useRead('GET /environments', {});
  return (
    <PageLayout title={t.title} description={t.intro} actions={<NewEnvironment />}>
      {proposes ? <Callout>{t.editToPropose}</Callout> : lock && <Callout>{lock}</Callout>}
      <Loaded query={environments}>
        {({ items }) => (
          <div className="grid items-start gap-5 lg:grid-cols-2">
            {items.map((environment) => (
              <PolicyForm key={environment.id} environment={environment} />
            ))}
          </div>
        )}
      </Loaded>
    </PageLayout>
  );
}
