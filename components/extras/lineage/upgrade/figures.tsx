import { TrendingDown, TrendingUp } from 'lucide-react';
import type { Output } from '@/components/api';
import { useFormat, useLocale, useMessages } from '@/components/i18n';
import { Card, cn, DataTable, TONE_CLASSES } from '@/components/ui';
import { aboutMeasure } from '@/lib/domain/sandbox/measure-names';
import { upgradeMessages } from './messages';

export type ComparisonOutput = Output<'GET /comparisons/{id}'>;

const TONE = { better: TONE_CLASSES.ok.text, worse: TONE_CLASSES.danger.text, unclear: '' };

/** The measures of both kinds, in words. */
function useFigures({ report, traffic }: ComparisonOutput) {
  const [t, format, locale] = [useMessages(upgradeMessages), useFormat(), useLocale()];
  const number = (value: number) => format.number(value >= 20 ? Math.round(value) : value);
  const texts = { share: format.percent, number, milliseconds: format.duration, money: format.cost };
  const worded = (where: string, { name, unit }: ReturnType<typeof aboutMeasure>, ...values: (number | null)[]) => {
    const [from, to] = values.map((value) => (value === null ? '—' : texts[unit](value)));
    return { where, label: name[locale], from, to };
  };
  return {
    tested: (report?.measures ?? []).map((measure) => ({
      ...worded(t.onCases, aboutMeasure(measure), measure.live, measure.candidate),
      id: measure.name,
      verdict: measure.verdict,
    })),
    live: traffic.measures
      .filter(({ from, to }) => from !== null || to !== null)
      .map(({ name, label, unit, from, to, verdict }) => ({
        ...worded(t.withCustomers, { name: label, unit }, from, to),
        id: name,
        verdict,
      })),
  };
}

export function GainsAndCosts(comparison: ComparisonOutput) {
  const t = useMessages(upgradeMessages);
  const all = Object.values(useFigures(comparison)).flat();
  const sides = [
    { verdict: 'better', title: t.gains, Icon: TrendingUp },
    { verdict: 'worse', title: t.costs, Icon: TrendingDown },
  ] as const;
  return (
    <div className="grid gap-4 md:grid-cols-2">
      {sides.map(({ verdict, title, Icon }) => {
        const figures = all.filter((figure) => figure.verdict === verdict);
        const heading = (
          <>
            <Icon className={TONE[verdict]} /> {title}
          </>
        );
        return (
          <Card key={verdict} title={heading}>
            {!figures.length && <p className="text-muted">{t.nothingClear}</p>}
            {figures.map(({ id, where, label, from, to }) => (
              <div key={where + id} className="flex items-center justify-between gap-3">
                <p>
                  {label} <span className="block text-faint text-xs">{where}</span>
                </p>
                <p className="whitespace-nowrap text-muted tabular-nums">
                  {from} → <span className={cn('font-semibold text-lg', TONE[verdict])}>{to}</span>
                </p>
              </div>
            ))}
          </Card>
        );
      })}
    </div>
  );
}

export function LiveFigures(comparison: ComparisonOutput) {
  const [t, format] = [useMessages(upgradeMessages), useFormat()];
  const { live } = useFigures(comparison);
  const { fromTurns, toTurns } = comparison.traffic;
  const description = live.length ? t.withCustomersHint(format.number(fromTurns), format.number(toTurns)) : t.noTraffic;
  return (
    <Card title={t.withCustomers} description={description}>
      {live.length > 0 && (
        <DataTable
          label={t.withCustomers}
          rows={live}
          rowKey={({ id }) => id}
          columns={[
            { header: t.measure, cell: ({ label }) => label },
            { header: t.from, align: 'right', cell: ({ from }) => from },
            {
              header: t.to,
              align: 'right',
              cell: ({ to, verdict }) => <span className={cn('font-medium', TONE[verdict])}>{to}</span>,
            },
          ]}
        />
      )}
    </Card>
  );
}
