import { ShareName } from '@/lib/domain/prompt/sections/ratios';
import { RATIOS } from '@/lib/domain/ratio/descriptions';
import type { Item } from '../api';
import { useLocale, useMessages } from '../i18n';
import { turnMessages } from '../turns/messages';
import { Badge } from '../ui';

export function TurnBadges({ turn }: { turn: Pick<Item<'GET /turns'>, 'arm' | 'measures'> }) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  return (
    <span className="flex flex-wrap gap-1">
      {turn.arm === 'canary' && <Badge tone="accent">{t.canary}</Badge>}
      {ShareName.options
        .filter((name) => turn.measures[name]?.countBeforeGuards)
        .map((name) => {
          const reachedCustomer = Boolean(turn.measures[name]?.count);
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
