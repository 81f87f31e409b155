import { useState } from 'react';
import type { Wording } from '@/lib/domain/wording';
import { defineMessages, useFormat, useLocale, useMessages } from '../i18n';
import { cn } from '../ui';

const messages = defineMessages({
  rest: (names: string) => ({ en: `No verdict on the rest: ${names}.`, zh: `其余暂无结论：${names}。` }),
  showAll: (count: number) => ({ en: `Show all ${count}`, zh: `显示全部 ${count} 项` }),
  showFewer: { en: 'Show fewer', zh: '收起' },
});

const SHOWN_AT_FIRST = 5;
const VERDICTS = ['worse', 'different', 'better', 'unclear'];

type Row = { verdict: string; label?: Wording };

/** Many own ratios as a few rows: every clear change, then the widest gaps. `note` names the rest, also on paper. */
export function useFolded<Measure extends Row>(all: Measure[], gapOf: (row: Measure) => number, className?: string) {
  const [t, format, locale] = [useMessages(messages), useFormat(), useLocale()];
  const [isOpen, setOpen] = useState(false);
  const rank = ({ verdict }: Row) => VERDICTS.indexOf(verdict);
  const byVerdict = (one: Measure, other: Measure) => rank(one) - rank(other);
  const telling = all.toSorted((one, other) => byVerdict(one, other) || gapOf(other) - gapOf(one));
  const rest = telling.slice(SHOWN_AT_FIRST).filter(({ verdict }) => verdict === 'unclear');
  // Among themselves rows keep their order, so that they do not jump at each refresh.
  const rows = all.filter((row) => isOpen || !rest.includes(row)).toSorted(byVerdict);
  const names = all.filter((row) => rest.includes(row)).map(({ label }) => label?.[locale] ?? '');
  const note = rest.length > 0 && (
    <p className={cn('wrap-anywhere text-muted text-xs', className)}>
      {!isOpen && t.rest(format.list(names))}{' '}
      <button type="button" aria-expanded={isOpen} className="link print:hidden" onClick={() => setOpen(!isOpen)}>
        {isOpen ? t.showFewer : t.showAll(all.length)}
      </button>
    </p>
  );
  return { rows, note };
}
