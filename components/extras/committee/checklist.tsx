import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMessages } from '@/components/i18n';
import { Badge } from '@/components/ui';
import { messages } from './messages';
import type { Motion } from './types';

type Check = Motion['checklist'][number];
export const keyOf = ({ prompt, item }: Check) => `${item} ${prompt}`;

export function Checklist({ checks, note }: { checks: Check[]; note(check: Check): ReactNode }) {
  const t = useMessages(messages);
  const several = new Set(checks.map(({ prompt }) => prompt)).size > 1;
  return (
    <ul aria-label={t.checklist} className="flex flex-col gap-3.5">
      {checks.map((check) => (
        <li key={keyOf(check)} className="flex gap-2.5">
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
