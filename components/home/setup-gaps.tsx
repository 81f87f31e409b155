import type { Item } from '../api';
import { defineMessages, environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { Callout } from '../ui';

type Gap = Item<'GET /setup-gaps'>;

const PROMPTS_NAMED = 5;

const messages = defineMessages({
  affected: (prompts: string) => ({ en: `Live, but not set up: ${prompts}`, zh: `已上线但缺少配置：${prompts}` }),
  others: (count: number) => ({ en: `${count} more`, zh: `另外 ${count} 个` }),
  settings: { en: 'Open settings', zh: '前往设置' },
});

/** One note for each missing thing, with the prompts that need it. */
export function SetupGapList({ gaps }: { gaps: Gap[] }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const format = useFormat();
  return (
    <div className="flex flex-col gap-3">
      {[...Map.groupBy(gaps, ({ message }) => message)].map(([message, same]) => {
        const names = [...new Set(same.map((gap) => `${gap.prompt} · ${environmentName(gap.environment, locale)}`))];
        const rest = names.length - PROMPTS_NAMED;
        const href =
          same[0]?.kind === 'webhook' || same[0]?.kind === 'secret' ? '/settings/webhooks' : '/settings/providers';
        return (
          <Callout
            key={message}
            tone={same[0]?.kind === 'price' ? 'warn' : 'danger'}
            title={t.affected(format.list(rest > 1 ? [...names.slice(0, PROMPTS_NAMED), t.others(rest)] : names))}
            link={{ href, label: t.settings }}
          >
            {message}
          </Callout>
        );
      })}
    </div>
  );
}
