import { aboutMeasure } from '@/lib/domain/sandbox/measure-names';
import { useFormat, useLocale, useMessages } from '../i18n';
import { Badge, cn, DataTable, TONE_CLASSES } from '../ui';
import { useFolded } from './fold';
import { sandboxMessages } from './messages';
import type { MeasureOutput, SandboxReportOutput, SideNamesProps } from './types';

const TONE = { better: 'ok', worse: 'danger', different: 'accent', unclear: 'neutral' } as const;
const ALWAYS_SHOWN: MeasureOutput['name'][] = ['passed', 'error', 'drift', 'unsupported', 'quality', 'emoji'];

const signed = (value: number, text: string) => `${/[1-9]/.test(text) ? (value > 0 ? '+' : '−') : ''}${text}`;

/** The likely range against the line of no change, each on a scale of its own. */
function RangeBar({ interval, live, verdict, ...measure }: MeasureOutput) {
  if (!interval || live === null) return null;
  const least = aboutMeasure(measure).unit === 'share' ? 0.2 : Math.max(live / 4, 0.0001);
  const reach = Math.max(-interval.low, interval.high, least);
  const place = (value: number) => 50 + (47 * value) / reach;
  return (
    <span aria-hidden className="relative h-4 w-20 shrink-0 max-sm:hidden">
      <span className="absolute inset-y-0 left-1/2 w-px bg-line-strong" />
      <span
        className={cn('absolute top-1.5 -mx-0.5 h-1 min-w-1 rounded-full', TONE_CLASSES[TONE[verdict]].solid)}
        style={{ left: `${place(interval.low)}%`, right: `${100 - place(interval.high)}%` }}
      />
    </span>
  );
}

export function MeasureList({ measures, live, judge, names }: SandboxReportOutput & SideNamesProps) {
  const [t, format, locale] = [useMessages(sandboxMessages), useFormat(), useLocale()];
  const number = (value: number) => format.number(value >= 20 ? Math.round(value) : value);
  const texts = { share: format.percent, number, milliseconds: format.duration, money: format.cost };
  const amount = (measure: MeasureOutput, value: number) => texts[aboutMeasure(measure).unit](value);

  function change(measure: MeasureOutput) {
    const { candidate, live, interval, verdict } = measure;
    if (candidate === null) return null;
    const ends = interval ? [interval.low, interval.high] : [];
    if (live === null)
      return <span className="text-muted">{ends.map((end) => amount(measure, Math.max(0, end))).join(' … ')}</span>;
    const isShare = aboutMeasure(measure).unit === 'share';
    const gap = (value: number) =>
      signed(value, isShare ? Math.abs(value * 100).toFixed(1) : amount(measure, Math.abs(value)));
    return (
      <span className="flex items-center gap-3 sm:justify-end">
        {verdict !== 'unclear' && (
          <Badge tone={TONE[verdict]} className="max-sm:hidden">
            {t[verdict]}
          </Badge>
        )}
        <span className={cn(verdict !== 'unclear' && TONE_CLASSES[TONE[verdict]].text)}>
          {isShare ? t.points(gap(candidate - live)) : gap(candidate - live)}
          <span className="block text-faint text-xs">{ends.map(gap).join(' … ')}</span>
        </span>
        <RangeBar {...measure} />
      </span>
    );
  }
  const value = (side: 'live' | 'candidate') => ({
    header: (names ?? t)[side],
    align: 'right' as const,
    className: cn('whitespace-nowrap max-sm:px-1.5', side === 'candidate' && 'font-medium'),
    cell: (measure: MeasureOutput) =>
      measure[side] === null ? (
        <span className="font-normal text-faint">{side === 'live' ? '—' : t.notMeasured}</span>
      ) : (
        amount(measure, measure[side])
      ),
  });
  const own = useFolded(
    measures.filter(({ label }) => label),
    (measure) => Math.abs((measure.candidate ?? 0) - (measure.live ?? 0)),
  );
  const builtIn = measures.filter(
    ({ name, label, live, candidate }) => !label && (live || candidate || ALWAYS_SHOWN.includes(name)),
  );
  const graded = measures.find(({ name }) => name === 'quality')?.count;
  return (
    <div className="flex flex-col gap-2">
      <DataTable
        label={t.measure}
        rows={[...builtIn, ...own.rows]}
        rowKey={({ name }) => name}
        columns={[
          {
            header: t.measure,
            className: 'wrap-anywhere min-w-24',
            cell: (measure) => (
              <>
                {aboutMeasure(measure).name[locale]}
                {measure.label && <span className="ml-1.5 whitespace-nowrap text-faint text-xs">{t.own}</span>}
                <span className="block text-xs sm:hidden">{change(measure)}</span>
              </>
            ),
          },
          ...(live ? [value('live')] : []),
          value('candidate'),
          {
            header: live ? t.change : t.range,
            align: 'right',
            from: 'sm',
            className: 'whitespace-nowrap',
            cell: change,
          },
        ]}
      />
      {own.note}
      <p className="text-faint text-xs">
        {t.measuresNote} {judge ? !!graded && t.judgedBy(judge, graded) : t.noJudge}
      </p>
    </div>
  );
}
