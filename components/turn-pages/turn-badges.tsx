import { ShareName } from '@/lib/domain/prompt/sections/ratios';
import { RATIOS } from '@/lib/domain/ratio/descriptions';
import type { Item } from '../api';
import { useLocale, useMessages } from '../i18n';
import { turnMessages } from '../turns/messages';
import { Badge } from '../ui';

/** What is notable about any of these turns. */
export function TurnBadges({ turns }: { turns: Pick<Item<'GET /turns'>, 'arm' | 'measures'>[] }) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  return (
    <span className="flex flex-wrap gap-1">
      {turns.some(({ arm }) => arm === 'canary') && <Badge tone="accent">{t.canary}</Badge>}
      {ShareName.options
        .filter((name) => turns.some(({ measures }) => measures[name]?.countBeforeGuards))
        .map((name) => {
          const reachedCustomer = turns.some(({ measures }) => measures[name]?.count);
          return (
            <span key={name} title={reachedCustomer ? undefined : t.stoppedByGuard}>
              <Badge tone={!reachedCustomer ? 'neutral' : name === 'error' ? 'danger' : 'warn'}>
                {RATIOS[name].name[locale]}
              </Badge>
            </span>
          );
        })}
    </span>
  );
}
