import type { ComponentProps } from 'react';
import { hrefTo } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { Badge, type Column, DataTable, RelativeTime } from '@/components/ui';
import { MotionBadge, VoteMarks } from './badges';
import { committeeMessages } from './messages';
import type { MotionSummaryOutput } from './types';

type Props = Pick<
  ComponentProps<typeof DataTable<MotionSummaryOutput>>,
  'rows' | 'query' | 'empty' | 'filtered' | 'className'
>;

export function MotionTable(props: Props) {
  const t = useMessages(committeeMessages);
  const locale = useLocale();
  const format = useFormat();
  const columns: Column<MotionSummaryOutput>[] = [
    {
      header: t.motion,
      className: 'wrap-anywhere w-full',
      cell: ({ number, title }) => (
        <>
          <span className="mr-2 font-normal text-muted tabular-nums">{number}</span>
          {title}
        </>
      ),
    },
    {
      header: t.state,
      cell: ({ state, mine }) =>
        mine ? (
          <Badge dot tone="accent">
            {t.mine}
          </Badge>
        ) : (
          <MotionBadge state={state} />
        ),
    },
    {
      header: t.environment,
      from: 'lg',
      className: 'max-w-32 truncate text-muted',
      cell: ({ environment }) => environmentName(environment, locale),
    },
    { header: t.votes, from: 'sm', cell: (motion) => <VoteMarks {...motion} /> },
    { header: t.proposer, from: 'lg', className: 'max-w-40 truncate', cell: ({ openedBy }) => openedBy.name },
    {
      header: t.when,
      from: 'md',
      className: 'whitespace-nowrap text-muted',
      cell: ({ decidedAt, deadline }) => (decidedAt ? <RelativeTime at={decidedAt} /> : t.due(format.date(deadline))),
    },
  ];
  return (
    <DataTable {...props} label={t.motions} columns={columns} href={({ id }) => hrefTo('/governance/motions', id)} />
  );
}
