import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMessages } from '@/components/i18n';
import { Badge } from '@/components/ui';
import { committeeMessages } from './messages';
import type { MotionOutput } from './types';

type Check = MotionOutput['checklist'][number];
export const checklistKey = ({ prompt, item }: Check) => `${item} ${prompt}`;

export function ChecklistView({ checks, note }: { checks: Check[]; note(check: Check): ReactNode }) {
  const t = useMessages(committeeMessages);
  const several = new Set(checks.map(({ prompt }) => prompt)).size > 1;
  return (
    <ul aria-label={t.checklist} className="flex flex-col gap-3.5">
      {checks.map((check) => (
        <li key={checklistKey(check)} className="flex gap-2.5">
          {check.present ? <CircleCheck className="h-lh text-ok" /> : <CircleAlert className="h-lh text-warn" />}
          <div className="wrap-anywhere flex min-w-0 flex-1 flex-col gap-1">
            <p className="flex flex-wrap items-center gap-x-2 font-medium">
              {several ? `${check.prompt} · ${check.name}` : check.name}
              {!check.present && <Badge tone="warn">{t.missing}</Badge>}
            </p>
            <p className="text-muted">{check.found}</p>
            {note(check)}
          </div>
        </li>
      ))}
    </ul>
  );
}
