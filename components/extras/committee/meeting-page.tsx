'use client';

import { Download, Landmark, Pencil, Send } from 'lucide-react';
import { useState } from 'react';
import { useApi, useBase, useRead, useRouteId, useWrite } from '@/components/api';
import { useFormat, useLocale, useMessages } from '@/components/i18n';
import {
  Button,
  Callout,
  ConfirmWrite,
  EmptyState,
  FormDialog,
  FormField,
  LinkButton,
  LoadingPage,
  localDateTime,
  PageLayout,
  Section,
  Textarea,
  TextInput,
} from '@/components/ui';
import { MeetingBadge } from './meetings-tab';
import { committeeMessages, meetingMessages } from './messages';
import { MinutesView } from './minutes';
import { MotionTable } from './motion-table';
import type { MeetingOutput } from './types';

const toMinute = (moment: string) => localDateTime(moment).slice(0, 16);

function EditDialog({ meeting, onClose }: { meeting: MeetingOutput; onClose(): void }) {
  const t = useMessages(meetingMessages);
  const [title, setTitle] = useState(meeting.title);
  const [time, setTime] = useState(toMinute(meeting.heldAt));
  const [names, setNames] = useState(meeting.attendees.join(', '));
  const [notes, setNotes] = useState(meeting.notes);
  const base = useBase({
    title: meeting.title,
    heldAt: meeting.heldAt,
    attendees: meeting.attendees,
    notes: meeting.notes,
  });
  const write = useWrite('PATCH /meetings/{id}', { quiet: true, labels: t, prose: ['notes'], onSuccess: onClose });
  function onSubmit() {
    // The boxes drop a time's seconds and split a name at its comma, which is no change of the reader's.
    const heldAt = time === toMinute(base.heldAt) ? base.heldAt : new Date(time).toISOString();
    const attendees =
      names === base.attendees.join(', ')
        ? base.attendees
        : names.split(/[,，、]/).flatMap((name) => name.trim() || []);
    write.mutate({ id: meeting.id, base, title, notes, attendees, heldAt });
  }
  return (
    <FormDialog title={t.meeting} action={t.save} size="lg" {...{ write, onSubmit, onClose }}>
      <div className="grid gap-4 sm:grid-cols-2">
        <FormField label={t.title}>
          <TextInput required maxLength={200} value={title} onValue={setTitle} />
        </FormField>
        <FormField label={t.heldAt}>
          <TextInput required type="datetime-local" value={time} onValue={setTime} />
        </FormField>
      </div>
      <FormField label={t.attendees} hint={t.attendeesHint}>
        <TextInput value={names} onValue={setNames} />
      </FormField>
      <FormField label={t.notes}>
        <Textarea rows={8} maxLength={50_000} value={notes} onValue={setNotes} />
      </FormField>
    </FormDialog>
  );
}

/** What became of the minutes at each webhook, the last time that they were sent. */
function DeliveryList({ deliveries }: Pick<MeetingOutput, 'deliveries'>) {
  const t = useMessages(meetingMessages);
  return deliveries.map(({ webhook, state, error }) => {
    const stage = state === 'waiting' && error ? 'retrying' : state;
    const tone = ({ sent: 'ok', waiting: 'neutral', retrying: 'warn', failed: 'danger' } as const)[stage];
    return (
      <Callout key={webhook} tone={tone} title={t[stage](webhook)}>
        {error && <span className="wrap-anywhere">{error}</span>}
      </Callout>
    );
  });
}

function MeetingView({ meeting }: { meeting: MeetingOutput }) {
  const t = useMessages(meetingMessages);
  const g = useMessages(committeeMessages);
  const format = useFormat();
  const language = useLocale();
  const api = useApi();
  const { id, title, heldAt, attendees, closedAt, agenda } = meeting;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const [asking, setAsking] = useState<'edit' | 'end'>();
  const onClose = () => setAsking(undefined);
  const send = useWrite('POST /meetings/{id}/send');
  const running = (
    <>
      <Button icon={Pencil} permission="release:comment" onClick={() => setAsking('edit')}>
        {t.notes}
      </Button>
      <Button variant="primary" permission="release:comment" onClick={() => setAsking('end')}>
        {t.end}
      </Button>
    </>
  );
  const sharing = (
    <>
      <LinkButton download icon={Download} href={api.url('GET /meetings/{id}/minutes', { id, language, timeZone })}>
        {t.download}
      </LinkButton>
      <Button
        icon={Send}
        permission="release:comment"
        tooltip={t.sendHint}
        loading={send.isPending}
        onClick={() => send.mutate({ id, timeZone })}
      >
        {t.send}
      </Button>
    </>
  );
  return (
    <PageLayout
      title={title}
      back={{ href: '/governance?tab=meetings', label: g.governance }}
      badges={<MeetingBadge closedAt={closedAt} />}
      description={[format.dateMinute(heldAt), format.list(attendees)].filter(Boolean).join(' · ')}
      actions={!closedAt && running}
    >
      <Section title={t.agenda} description={!closedAt && t.agendaHint}>
        <MotionTable rows={agenda} empty={<EmptyState icon={Landmark} title={t.emptyAgenda} />} />
      </Section>
      <Section title={t.minutes} actions={sharing}>
        <DeliveryList deliveries={meeting.deliveries} />
        <MinutesView blocks={meeting.document} />
      </Section>
      {asking === 'edit' && <EditDialog meeting={meeting} onClose={onClose} />}
      {asking === 'end' && (
        <ConfirmWrite
          route="POST /meetings/{id}/close"
          input={{ id }}
          title={t.end}
          description={t.endHint}
          action={t.end}
          onClose={onClose}
        />
      )}
    </PageLayout>
  );
}

export function MeetingPage() {
  const query = useRead(
    'GET /meetings/{id}',
    { id: useRouteId() },
    { everyMs: (meeting) => (meeting?.deliveries.some(({ state }) => state === 'waiting') ? 1000 : 5000) },
  );
  return query.data ? <MeetingView meeting={query.data} /> : <LoadingPage query={query} />;
}
