import { Coins } from 'lucide-react';
import { type Item, useRead, useUrlState } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { DataTable, EmptyState, Progress, Section, Segmented, Select } from '../ui';
import { providerMessages } from './messages';

type Line = Item<'GET /usage'>;
const tokensOf = ({ input, output }: Line) => input + output;

export function UsageTable() {
  const t = useMessages(providerMessages);
  const format = useFormat();
  const money = new Intl.NumberFormat(useLocale(), { minimumFractionDigits: 2, maximumFractionDigits: 4 }).format;
  const [{ by, days }, setView] = useUrlState({ by: 'model', days: '30' });
  const usage = useRead('GET /usage', { by, days: Number(days) }, { keepPrevious: true, everyMs: 10_000 });
  const groups = [
    { value: 'model', label: t.model },
    { value: 'scenario', label: t.scenario },
    { value: 'key', label: t.byKey },
  ];
  const periods = [1, 7, 30, 90].map((count) => ({ value: String(count), label: t.days(count) }));
  const total = usage.data?.items.reduce((sum, line) => sum + tokensOf(line), 0) || 1;
  const figure = { align: 'right', className: 'tabular-nums' } as const;

  return (
    <Section
      title={t.usage}
      actions={
        <>
          <Segmented label={t.groupBy} value={by} onValue={(value) => setView({ by: value })} options={groups} />
          <Select label={t.period} value={days} onValue={(value) => setView({ days: value })} options={periods} />
        </>
      }
    >
      <DataTable
        label={t.usage}
        rows={usage.data?.items}
        query={usage}
        rowKey={({ model, scenario, key }) => model ?? scenario ?? key ?? ''}
        empty={<EmptyState icon={Coins} title={t.noUsage} />}
        columns={[
          {
            header: groups.find(({ value }) => value === by)?.label ?? '',
            className: 'wrap-anywhere font-medium',
            cell: ({ model, scenario, keyName }) => model || scenario || keyName || t.unnamed,
          },
          {
            header: t.share,
            from: 'lg',
            className: 'w-40',
            cell: (line) => <Progress label={t.share} value={tokensOf(line) / total} />,
          },
          {
            header: t.calls,
            ...figure,
            cell: ({ calls, cacheHits }) => (
              <>
                {format.number(calls)}
                {cacheHits > 0 && <p className="text-faint text-xs">{t.fromCache(format.number(cacheHits))}</p>}
              </>
            ),
          },
          { header: t.inputTokens, from: 'sm', ...figure, cell: ({ input }) => format.compact(input) },
          { header: t.outputTokens, from: 'sm', ...figure, cell: ({ output }) => format.compact(output) },
          {
            header: t.cost,
            ...figure,
            cell: ({ cost }) => (cost ? money(cost) : <span className="text-faint">—</span>),
          },
        ]}
      />
    </Section>
  );
}
