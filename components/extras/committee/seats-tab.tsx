import { type FormEvent, useState } from 'react';
import { type Output, useBase, useRead, useWrite } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import {
  Button,
  Callout,
  Card,
  FormField,
  LinkButton,
  Loaded,
  ProblemNote,
  Select,
  useLock,
  useUnsaved,
} from '@/components/ui';
import { DurationSelect } from '@/components/ui/duration-select';
import { may } from '@/lib/domain/access/permissions';
import { SEAT_NAMES, SEATS } from '@/lib/domain/committee/names';
import type { Seat } from '@/lib/domain/committee/seats';
import { committeeMessages } from './messages';

function SeatsForm({ holders, ...rules }: Output<'GET /committee'>) {
  const t = useMessages(committeeMessages);
  const locale = useLocale();
  const lock = useLock('policy:manage');
  const voters = useRead('GET /members', { limit: 1000 }).data?.items.filter((member) => may(member, 'release:admit'));
  const saved = { ...rules, seats: Object.fromEntries(holders.map(({ seat, id }) => [seat, id])) };
  const [draft, setDraft] = useState<typeof saved>();
  const form = draft ?? saved;
  const base = useBase(saved, !!draft);
  useUnsaved(!!draft);
  const seatNames = Object.fromEntries(SEATS.map((seat) => [seat, SEAT_NAMES[seat][locale]]));
  const write = useWrite('PUT /committee', {
    quiet: true,
    labels: { ...seatNames, quorum: t.quorumLabel, votingTime: t.votingTime },
    show: (id) => voters?.find((voter) => voter.id === id)?.name,
    success: t.saved,
    onSuccess: () => setDraft(undefined),
  });
  const options = [
    { value: '', label: t.vacant },
    ...(voters ?? holders).map(({ id, name }) => ({ value: id, label: name })),
  ];

  /** Someone who holds another seat moves to this one. */
  function fill(seat: Seat, id: string) {
    const others = Object.entries(form.seats).filter(([other, holder]) => other !== seat && holder !== id);
    setDraft({ ...form, seats: Object.fromEntries(id ? [...others, [seat, id]] : others) });
  }
  function save(event: FormEvent) {
    event.preventDefault();
    write.mutate({ ...form, base });
  }

  return (
    <>
      {lock && <Callout>{lock}</Callout>}
      {!lock && voters?.length === 0 && (
        <Callout action={<LinkButton href="/settings/members">{t.members}</LinkButton>}>{t.nobodyEligible}</Callout>
      )}
      <Card flush title={t.seats} description={t.seatsHint}>
        <form onSubmit={save}>
          <fieldset disabled={!!lock} className="grid min-w-0 items-start gap-4 p-4 sm:grid-cols-2 lg:grid-cols-4">
            {SEATS.map((seat) => (
              <FormField key={seat} label={SEAT_NAMES[seat][locale]} hint={seat === 'legal' ? t.hasVeto : undefined}>
                <Select value={form.seats[seat] ?? ''} onValue={(id) => fill(seat, id)} options={options} />
              </FormField>
            ))}
            <FormField label={t.quorumLabel} hint={t.quorumHint}>
              <Select
                value={String(form.quorum)}
                onValue={(quorum) => setDraft({ ...form, quorum: Number(quorum) })}
                options={SEATS.map((_, index) => ({ value: String(index + 1), label: String(index + 1) }))}
              />
            </FormField>
            <FormField label={t.votingTime} hint={t.votingTimeHint}>
              <DurationSelect
                usual={['1d', '3d', '7d', '14d', '30d']}
                value={form.votingTime}
                onValue={(votingTime) => setDraft({ ...form, votingTime })}
              />
            </FormField>
            <ProblemNote error={draft && write.error} className="col-span-full" />
          </fieldset>
          {draft && (
            <footer className="flex justify-end gap-2 border-t bg-subtle px-4 py-3">
              <Button onClick={() => setDraft(undefined)}>{t.cancel}</Button>
              <Button type="submit" variant="primary" loading={write.isPending}>
                {t.save}
              </Button>
            </footer>
          )}
        </form>
      </Card>
    </>
  );
}

export const SeatsTab = () => (
  <Loaded query={useRead('GET /committee', {})}>{(committee) => <SeatsForm {...committee} />}</Loaded>
);
