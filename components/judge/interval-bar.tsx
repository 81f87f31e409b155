import type { Estimate } from '@/lib/domain/statistics/wilson';
import { useFormat } from '../i18n';
import { type ColorTone, cn, TONE_CLASSES } from '../ui';

const CENTRED = 'absolute top-1/2 -translate-y-1/2';
export const DOT = 'size-3 rounded-full ring-2 ring-surface';
export const HOLLOW_DOT = 'size-2.5 rotate-45 border-2 border-muted bg-surface';

/** `mark` is another rate to compare it with, `line` a limit, and `most` the right end of the scale. */
type Props = { estimate?: Estimate | null; mark?: number; line?: number; most?: number; tone?: ColorTone };

/** The figures stand beside it in words, so a screen reader can pass over it. */
export function IntervalBar({ estimate, mark, line, most = 1, tone = 'accent' }: Props) {
  const at = (rate: number) => `${(100 * rate) / most}%`;
  const { solid } = TONE_CLASSES[tone];
  return (
    <div aria-hidden className="relative mx-1.5 h-6">
      <div className={cn(CENTRED, 'inset-x-0 h-px bg-line-strong')} />
      {line !== undefined && (
        <div className="absolute inset-y-0 border-muted border-l border-dashed" style={{ left: at(line) }} />
      )}
      {estimate && (
        <div
          className={cn(CENTRED, 'h-3 rounded-full opacity-30', solid)}
          style={{ left: at(estimate.low), width: at(estimate.high - estimate.low) }}
        />
      )}
      {estimate && <div className={cn(CENTRED, DOT, '-translate-x-1/2', solid)} style={{ left: at(estimate.rate) }} />}
      {mark !== undefined && <div className={cn(CENTRED, HOLLOW_DOT, '-translate-x-1/2')} style={{ left: at(mark) }} />}
    </div>
  );
}

export function Scale({ ticks, most = 1 }: { ticks: number[]; most?: number }) {
  const { percent } = useFormat();
  return (
    <div aria-hidden className="relative mx-1.5 h-4 text-faint text-xs tabular-nums">
      {ticks.map((tick) => (
        <span
          key={tick}
          className={cn('absolute', tick === most ? '-translate-x-full' : tick > 0 && '-translate-x-1/2')}
          style={{ left: `${(100 * tick) / most}%` }}
        >
          {percent(tick)}
        </span>
      ))}
    </div>
  );
}
