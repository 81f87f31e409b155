import type { Figures } from '@/lib/domain/metrics/tally';
import { useFormat, useLocale, useMessages } from '../i18n';
import type { Column } from '../ui';
import { Dot } from './legend';
import { ratioMessages } from './messages';
import { type ChartMetric, useUnits } from './metrics';
import type { ChartGroup } from './use-series';

export const groupColumn = (header: string): Column<ChartGroup> => ({
  header,
  className: 'max-w-64 font-medium',
  cell: ({ label, color }) => (
    <span className="flex items-center gap-2">
      <Dot color={color} />
      <span className="truncate">{label}</span>
    </span>
  ),
});

/** The number of turns, and then a column for each metric. */
export function useFigureColumns() {
  const t = useMessages(ratioMessages);
  const locale = useLocale();
  const { number } = useFormat();
  const units = useUnits();
  const columnOf = ({ name, unit, valuesOf }: ChartMetric): Column<Figures> => ({
    header: (
      <span title={name[locale]} className="ml-auto block max-w-32 truncate">
        {name[locale]}
      </span>
    ),
    align: 'right',
    className: 'whitespace-nowrap',
    cell(figures) {
      const values = valuesOf(figures);
      if (!values)
        return (
          <span className="text-faint" title={t.notMeasured}>
            –
          </span>
        );
      return (
        <>
          {units[unit](values.after)}
          {values.before !== values.after && (
            <div className="text-faint text-xs">{t.wasBefore(units[unit](values.before))}</div>
          )}
        </>
      );
    },
  });
  return (metrics: ChartMetric[]): Column<Figures>[] => [
    { header: t.turns, align: 'right', cell: ({ turns }) => number(turns) },
    ...metrics.map(columnOf),
  ];
}
