import { isMet } from '@/lib/domain/ratio/ratio';
import type { KnownRatio } from '@/lib/domain/ratio-definitions/catalog';
import type { Item } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { turnMessages } from '../turns/messages';
import { Badge } from '../ui';

const MOST_BADGES = 3;
const TONES = { up: 'warn', down: 'ok', neither: 'accent' } as const;

type Props = { turns: Pick<Item<'GET /turns'>, 'arm' | 'measures'>[]; ratios: KnownRatio[] };

/** What is notable about any of these turns. */
export function TurnBadges({ turns, ratios }: Props) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  const { list } = useFormat();
  const met = ratios.filter(
    ({ id, unit, kind }) => unit === 'share' && kind !== 'score' && turns.some(({ measures }) => isMet(measures[id])),
  );
  const others = met.slice(MOST_BADGES).map(({ name }) => name[locale]);
  return (
    <span className="flex flex-wrap gap-1">
      {turns.some(({ arm }) => arm === 'canary') && <Badge tone="accent">{t.canary}</Badge>}
      {met.slice(0, MOST_BADGES).map(({ id, name, worse }) => {
        const reachedCustomer = turns.some(({ measures }) => measures[id]?.count);
        return (
          <Badge
            key={id}
            title={reachedCustomer ? name[locale] : t.stoppedByGuard}
            tone={!reachedCustomer ? 'neutral' : id === 'error' ? 'danger' : TONES[worse]}
            className="max-w-32"
          >
            {name[locale]}
          </Badge>
        );
      })}
      {others.length > 0 && <Badge title={list(others)}>+{others.length}</Badge>}
    </span>
  );
}
