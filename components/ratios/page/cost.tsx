import Link from 'next/link';
import { useUrlState } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { ModelTable } from '@/components/providers/model-table';
import { Card, DataTable, Progress, Stat } from '@/components/ui';
import { groupColumn, useFigureColumns } from '../columns';
import { SplitBy } from '../filters';
import { ratioMessages } from '../messages';
import { MetricCards } from '../metric-card';
import { COST, COST_PER_THOUSAND, TOKENS, useUnits } from '../metrics';
import { type ScopeProps, selectionOf } from '../scope';
import type { ChartData, ChartGroup } from '../use-series';
import { WithSeries } from '../with-series';

const SPLITS = ['model', 'prompt', 'scenario'] as const;

function Costs(charted: ChartData) {
  const t = useMessages(ratioMessages);
  const { percent, compact } = useFormat();
  const { money } = useUnits();
  const columnsOf = useFigureColumns();
  const { groups, series } = charted;
  const sum = (of: (group: ChartGroup) => number) => groups.reduce((total, group) => total + of(group), 0);
  const [amount, priced, turns] = [
    sum(({ cost }) => cost.amount),
    sum(({ cost }) => cost.pricedTurns),
    sum((group) => group.turns),
  ];

  return (
    <>
      <Card className="grid grid-cols-2 gap-4 lg:grid-cols-4">
        <Stat
          label={t.totalCost}
          value={priced || amount ? money(amount) : '–'}
          hint={priced < turns && t.unpriced(percent(1 - priced / turns))}
        />
        <Stat label={t.perThousand} value={priced ? money((1000 * amount) / priced) : '–'} />
        <Stat label={t.inputTokens} value={compact(sum(({ tokens }) => tokens.input))} />
        <Stat label={t.outputTokens} value={compact(sum(({ tokens }) => tokens.output))} />
      </Card>
      <MetricCards metrics={[COST, COST_PER_THOUSAND, TOKENS]} {...charted} />
      <DataTable
        label={t.cost}
        rows={groups.toSorted((a, b) => b.cost.amount - a.cost.amount)}
        rowKey={({ group }) => group}
        columns={[
          groupColumn(t[series.by]),
          ...columnsOf([TOKENS, COST]),
          {
            header: t.shareOfCost,
            from: 'md',
            className: 'w-1/4',
            cell: ({ cost }) => (
              <span className="flex items-center gap-2 text-muted text-xs tabular-nums">
                <Progress label={t.shareOfCost} value={cost.amount / (amount || 1)} className="flex-1" />
                <span className="w-10 text-right">
                  {cost.pricedTurns || cost.amount ? percent(cost.amount / (amount || 1)) : '–'}
                </span>
              </span>
            ),
          },
        ]}
      />
      <p className="text-muted text-xs">
        {t.otherCosts}{' '}
        <Link href="/settings/providers" className="link">
          {t.allUsage}
        </Link>
      </p>
    </>
  );
}

export function CostTab({ scope, onChange }: ScopeProps) {
  const [view, setView] = useUrlState({ by: '' });
  const by = SPLITS.find((split) => split === view.by) ?? 'model';
  return (
    <>
      <SplitBy value={by} onValue={(value) => setView({ by: value })} choices={SPLITS} />
      <WithSeries selection={selectionOf(scope)} by={by} onNarrow={onChange}>
        {(charted) => <Costs {...charted} />}
      </WithSeries>
      <ModelTable />
    </>
  );
}
