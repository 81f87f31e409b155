import { RATIOS } from '@/lib/domain/ratio/meanings';
import type { Ratio, RatioName } from '@/lib/domain/ratio/ratio';
import { useFormat, useMessages } from '../i18n';
import { messages } from './messages';

export const ARM_COLORS = { live: 'var(--color-ok)', canary: 'var(--color-accent)' };

/** With nothing to count there is no value, which is not the same as 0%. */
export const valuesOf = (ratio: Ratio | undefined) =>
  ratio?.total ? { after: ratio.count / ratio.total, before: ratio.countBeforeGuards / ratio.total } : undefined;

/** Writes a ratio's value in its own unit. */
export function useRatioFormat() {
  const format = useFormat();
  const t = useMessages(messages);
  const inUnit = {
    share: format.percent,
    milliseconds: format.duration,
    perSecond: (value: number) => t.perSecond(format.compact(value)),
  };
  return (name: RatioName, value: number) => inUnit[RATIOS[name].unit](value);
}
