import type { Verdict } from '@/lib/domain/conversation/turn';
import { useLocale, useMessages } from '../i18n';
import { Badge } from '../ui';
import { guardName, reasonText } from './guard-names';
import { turnMessages } from './messages';

const OUTCOME_TONES = { pass: 'ok', change: 'warn', refuse: 'danger' } as const;

/** Each guard's decision, in the order in which they ran. */
export function VerdictList({ verdicts }: { verdicts: Verdict[] }) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  return (
    <ul className="flex flex-col gap-2">
      {[...verdicts.entries()].map(([order, { guard, outcome, reason, detail }]) => (
        <li key={order} className="flex items-baseline gap-2.5">
          <Badge tone={OUTCOME_TONES[outcome]}>{t[outcome]}</Badge>
          <span className="wrap-anywhere min-w-0">
            {guardName(guard, locale)}
            <span className="ml-2 text-muted text-xs">
              {[reason && reasonText(reason, locale), detail].filter(Boolean).join(' · ')}
            </span>
          </span>
        </li>
      ))}
    </ul>
  );
}
