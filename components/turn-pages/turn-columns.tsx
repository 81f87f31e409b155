import { ChartGantt } from 'lucide-react';
import { useFormat, useMessages } from '../i18n';
import { useRatios } from '../known-ratios/use-ratios';
import { PromptName } from '../observed/prompt-name';
import { turnMessages } from '../turns/messages';
import { Badge, type Column, RelativeTime } from '../ui';
import { type TurnRow, timelineOf } from './timeline';
import { TurnBadges } from './turn-badges';

/** Of a trace: what was asked first, and what came of it last. */
function Exchange({ latest: { reply, tools, turnsInTrace }, turns }: TurnRow) {
  const t = useMessages(turnMessages);
  return (
    <>
      <div className="flex items-center gap-2">
        <span className="truncate font-medium">{turns.findLast(({ question }) => question)?.question ?? '–'}</span>
        {turnsInTrace > 1 && (
          <Badge tone="accent" icon={ChartGantt}>
            {turns.length < turnsInTrace ? t.someSteps(turns.length, turnsInTrace) : t.stepCount(turns.length)}
          </Badge>
        )}
      </div>
      <div className="truncate text-muted">{reply || (tools && t.calls(tools.join(', ')))}</div>
    </>
  );
}

export function useTurnColumns({ withPrompt = true } = {}): Column<TurnRow>[] {
  const t = useMessages(turnMessages);
  const { duration } = useFormat();
  const ratios = useRatios();
  const columns: Column<TurnRow>[] = [
    { header: t.exchange, className: 'w-full max-w-0', cell: (row) => <Exchange {...row} /> },
    {
      header: t.behaviour,
      from: 'sm',
      className: 'min-w-36',
      cell: ({ turns }) => <TurnBadges turns={turns} ratios={ratios} />,
    },
    {
      header: t.prompt,
      from: 'md',
      className: 'max-w-48 text-muted',
      cell: ({ turns }) =>
        [...new Set(turns.toReversed().map(({ prompt }) => prompt))]
          .slice(0, 3)
          .map((id) => <PromptName key={id} id={id} plain className="block truncate" />),
    },
    {
      header: t.latency,
      from: 'lg',
      align: 'right',
      className: 'whitespace-nowrap text-muted',
      cell: ({ turns }) => duration(timelineOf(turns).totalMs),
    },
    {
      header: t.when,
      align: 'right',
      className: 'text-muted',
      cell: ({ latest }) => <RelativeTime at={latest.startedAt} />,
    },
  ];
  return columns.filter(({ header }) => withPrompt || header !== t.prompt);
}
