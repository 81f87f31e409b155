import { CalendarDays, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { hrefTo, type Item, useList, useWrite } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { Badge, Button, DataTable, EmptyState, LinkButton } from '@/components/ui';
import { committeeMessages, meetingMessages } from './messages';

const hrefOf = ({ id }: Item<'GET /meetings'>) => hrefTo('/governance/meetings', id);

export function MeetingBadge({ closedAt }: { closedAt: string | null }) {
  const t = useMessages(meetingMessages);
  return (
    <Badge dot tone={closedAt ? 'neutral' : 'accent'}>
      {closedAt ? t.ended : t.underWay}
    </Badge>
  );
}

export function MeetingsTab() {
  const t = useMessages(meetingMessages);
  const g = useMessages(committeeMessages);
  const format = useFormat();
  const router = useRouter();
  const meetings = useList('GET /meetings', {});
  const open = useWrite('POST /meetings', { onSuccess: (meeting) => router.push(hrefOf(meeting)) });
  const current = meetings.items?.find(({ closedAt }) => !closedAt);
  return (
    <>
      <div className="flex justify-end">
        {current ? (
          <LinkButton variant="primary" href={hrefOf(current)}>
            {t.continueMeeting}
          </LinkButton>
        ) : (
          <Button
            variant="primary"
            icon={Plus}
            permission="release:comment"
            loading={open.isPending}
            onClick={() => open.mutate({})}
          >
            {t.newMeeting}
          </Button>
        )}
      </div>
      <DataTable
        label={g.meetings}
        query={meetings}
        href={hrefOf}
        empty={<EmptyState icon={CalendarDays} title={t.noMeetings} description={t.noMeetingsHint} />}
        columns={[
          { header: t.meeting, className: 'w-full max-w-0 truncate', cell: ({ title }) => title },
          { header: g.state, cell: (meeting) => <MeetingBadge {...meeting} /> },
          {
            header: t.attendees,
            from: 'lg',
            className: 'max-w-72 truncate text-muted',
            cell: ({ attendees }) => format.list(attendees),
          },
          {
            header: t.heldAt,
            from: 'sm',
            className: 'whitespace-nowrap text-muted',
            cell: ({ heldAt }) => format.date(heldAt),
          },
        ]}
      />
    </>
  );
}
