import { type Item, useUrlState } from '@/components/api';
import { environmentName, useLocale, useMessages } from '@/components/i18n';
import { useGapOf } from '@/components/providers/use-setup-gaps';
import { Badge } from '@/components/ui';
import { promptMessages } from './messages';

type Served = Item<'GET /prompts'>['serving'][number];

export function ServingBadges({ serving }: { serving: Served[] }) {
  const [t, locale] = [useMessages(promptMessages), useLocale()];
  const { notSetUp } = useMessages();
  const gapOf = useGapOf();
  return serving.map(({ release, environment, state, percent }) => {
    const gap = gapOf(release);
    return (
      <Badge key={release} dot title={gap?.message} tone={gap ? 'danger' : state === 'live' ? 'ok' : 'accent'}>
        {environmentName(environment, locale)} · {gap ? notSetUp : state === 'live' ? t.live : t.canary(percent)}
      </Badge>
    );
  });
}

/** The environments that serve a prompt, and the one that the address names: production unless stated. */
export function useServingEnvironment(serving: Served[]) {
  const locale = useLocale();
  const [view, setView] = useUrlState({ environment: 'production' });
  const ids = [...new Set(serving.map(({ environment }) => environment))];
  return {
    value: ids.includes(view.environment) ? view.environment : (ids[0] ?? ''),
    onValue: (environment: string) => setView({ environment }),
    options: ids.map((value) => ({ value, label: environmentName(value, locale) })),
  };
}
