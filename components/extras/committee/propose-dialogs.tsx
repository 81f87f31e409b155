import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, type Item, useRead, useWrite } from '@/components/api';
import { environmentName, useLocale, useMessages } from '@/components/i18n';
import { Checkbox, Confirm, FormField, Loaded, Select, TextInput } from '@/components/ui';
import { policyDifference } from '@/lib/domain/committee/policy-difference';
import type { Policy, PolicyChange } from '@/lib/domain/release/policy';
import { ChecklistView, checklistKey } from './checklist';
import { committeeMessages } from './messages';
import { PolicyRows } from './policy-rows';
import { describeRival } from './vote-dialog';

type CloseProps = { onClose(): void };
const MOST_PROPOSALS = 4;

function useProposing() {
  const router = useRouter();
  return { quiet: true, onSuccess: ({ id }: { id: string }) => router.push(hrefTo('/governance/motions', id)) };
}

function useInReview(enabled = true) {
  const locale = useLocale();
  return {
    query: useRead('GET /releases', { state: 'review' }, { enabled }),
    nameOf: ({ prompt, number, environment }: Item<'GET /releases'>) =>
      `${prompt} #${number} · ${environmentName(environment, locale)}`,
  };
}

/** Without a release, it asks for one. */
export function AdmissionDialog({ release: given, onClose }: CloseProps & { release?: string }) {
  const t = useMessages(committeeMessages);
  const { query, nameOf } = useInReview(!given);
  const waiting = query.data?.items.filter(({ next }) => next?.step === 'propose' || next?.step === 'revise');
  const [picked, setPicked] = useState(given);
  const release = picked ?? waiting?.[0]?.id ?? '';
  const [written, setWritten] = useState<Record<string, string>>({});
  const checklist = useRead('GET /releases/{id}/checklist', { id: release }, { enabled: !!release });
  const write = useWrite('POST /motions/admission', useProposing());
  const notes = checklist.data?.items.map((check) => ({
    prompt: check.prompt,
    item: check.item,
    note: written[checklistKey(check)],
  }));
  return (
    <Confirm
      {...{ write, onClose }}
      title={t.admission}
      description={t.admissionHint}
      action={t.submit}
      reason="optional"
      disabled={!notes}
      onConfirm={(reason) => write.mutate({ release, reason, notes })}
    >
      {!given && waiting?.length === 0 && <p className="text-muted">{t.noneToAdmit}</p>}
      {!given && !!waiting?.length && (
        <FormField label={t.release}>
          <Select
            value={release}
            onValue={setPicked}
            options={waiting.map((one) => ({ value: one.id, label: nameOf(one) }))}
          />
        </FormField>
      )}
      {release && (
        <Loaded query={checklist}>
          {({ items }) => (
            <ChecklistView
              checks={items}
              note={(check) => (
                <TextInput
                  aria-label={t.noteOn(check.name)}
                  placeholder={check.present ? t.noteOn(check.name) : t.whyFine}
                  maxLength={2000}
                  value={written[checklistKey(check)] ?? ''}
                  onValue={(note) => setWritten({ ...written, [checklistKey(check)]: note })}
                />
              )}
            />
          )}
        </Loaded>
      )}
    </Confirm>
  );
}

export function ChoiceDialog({ onClose }: CloseProps) {
  const t = useMessages(committeeMessages);
  const { query, nameOf } = useInReview();
  const [releases, setReleases] = useState<string[]>([]);
  const write = useWrite('POST /motions/choice', useProposing());
  const environment = query.data?.items.find(({ id }) => id === releases[0])?.environment;
  const fits = (release: Item<'GET /releases'>) =>
    releases.length < MOST_PROPOSALS &&
    release.environment === (environment ?? release.environment) &&
    release.next?.step !== 'vote';
  return (
    <Confirm
      {...{ write, onClose }}
      title={t.choice}
      description={t.choiceHint}
      action={t.submit}
      reason="optional"
      disabled={releases.length < 2}
      onConfirm={(reason) => write.mutate({ releases, reason })}
    >
      <Loaded query={query}>
        {({ items }) =>
          items.length < 2 ? (
            <p className="text-muted">{t.noneToChoose}</p>
          ) : (
            items.map((release) => (
              <Checkbox
                key={release.id}
                label={nameOf(release)}
                hint={release.next?.step === 'vote' ? t.beingVotedOn : describeRival(release)}
                checked={releases.includes(release.id)}
                disabled={!releases.includes(release.id) && !fits(release)}
                onValue={(on) =>
                  setReleases(on ? [...releases, release.id] : releases.filter((id) => id !== release.id))
                }
              />
            ))
          )
        }
      </Loaded>
    </Confirm>
  );
}

type PolicyProps = CloseProps & { environment: string; before: Policy; after: Policy };

/** Only what differs, so that the motion undoes nothing that changes while it is open. */
function changeBetween(before: Policy, after: Policy): PolicyChange {
  const withDefaults = ({ signatures: { business = 0, engineer = 0 }, justMe = false, ...rest }: Policy) => ({
    ...rest,
    justMe,
    signatures: { business, engineer },
  });
  const old: Record<string, unknown> = withDefaults(before);
  const differs = ([field, value]: [string, unknown]) =>
    // Leaving "just me" brings back the default signatures, unless the change names its own.
    JSON.stringify(value) !== JSON.stringify(old[field]) || (field === 'signatures' && before.justMe && !after.justMe);
  return Object.fromEntries(Object.entries(withDefaults(after)).filter(differs));
}

export function PolicyDialog({ environment, before, after, onClose }: PolicyProps) {
  const t = useMessages(committeeMessages);
  const locale = useLocale();
  const write = useWrite('POST /motions/policy', useProposing());
  const change = changeBetween(before, after);
  const rows = policyDifference({ before, change }, locale);
  return (
    <Confirm
      {...{ write, onClose }}
      title={`${t.policy} · ${environmentName(environment, locale)}`}
      description={t.policyHint}
      action={t.submit}
      reason="optional"
      disabled={!rows.length}
      onConfirm={(reason) => write.mutate({ environment, policy: change, reason })}
    >
      <PolicyRows rows={rows} />
    </Confirm>
  );
}
