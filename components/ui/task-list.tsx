import { ChevronRight, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { defineMessages, useMessages } from '../i18n';
import { Button } from './button';
import { cn } from './cn';
import { type ColorTone, TONE_CLASSES } from './tone';

export type HomeTask = {
  key: string;
  href: string;
  icon: LucideIcon;
  tone: ColorTone;
  title: string;
  detail: string;
  aside?: ReactNode;
};

const messages = defineMessages({
  more: (count: number) => ({ en: `Show ${count} more`, zh: `显示其余 ${count} 项` }),
});

const SHOWN_AT_FIRST = 6;

export function TaskList({ tasks }: { tasks: HomeTask[] }) {
  const t = useMessages(messages);
  const [all, setAll] = useState(false);
  const shown = all ? tasks : tasks.slice(0, SHOWN_AT_FIRST);
  return (
    <ul className="divide-y overflow-hidden rounded-lg border">
      {shown.map(({ key, href, icon: Icon, tone, title, detail, aside }) => (
        <li key={key}>
          <Link
            href={href}
            prefetch={false}
            className="flex items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-subtle"
          >
            <span
              className={cn(
                'grid size-8 shrink-0 place-items-center rounded-lg',
                TONE_CLASSES[tone].soft,
                TONE_CLASSES[tone].text,
              )}
            >
              <Icon />
            </span>
            <span className="min-w-0 flex-1">
              <span className="block font-medium">{title}</span>
              <span className="line-clamp-2 text-muted text-xs">{detail}</span>
            </span>
            {aside}
            <ChevronRight className="text-faint max-sm:hidden" />
          </Link>
        </li>
      ))}
      {shown.length < tasks.length && (
        <li>
          <Button variant="ghost" className="h-10 w-full rounded-none" onClick={() => setAll(true)}>
            {t.more(tasks.length - shown.length)}
          </Button>
        </li>
      )}
    </ul>
  );
}
