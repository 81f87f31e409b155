import Link from 'next/link';
import { useMay, useRead } from '../api';
import { defineMessages, useFormat, useLocale, useMessages } from '../i18n';
import { useSlot } from '../slots';
import { Callout } from '../ui';

const ALL = { limit: 1000 };

const messages = defineMessages({
  title: { en: 'Stored keys must be entered again', zh: '已保存的密钥需要重新填写' },
  cause: {
    en: "They were stored under another secret than this install's, as after a restore without it. Until an admin enters them again or puts that secret back, these do not work:",
    zh: '这些密钥是用另一个系统密钥加密的，通常是因为恢复备份时没有带上它。在管理员重新填写或放回原系统密钥之前，以下连接无法使用：',
  },
});

const namesIn = (list: { id: string; name?: string; needsKey: boolean }[] = []) =>
  list.flatMap(({ id, name = id, needsKey }) => (needsKey ? name : []));

/** The connections whose keys no longer open, by their settings page. Only those who manage webhooks may list them. */
export function useUnreadableKeys() {
  const providers = useRead('GET /providers', ALL).data?.items;
  const webhooks = useRead('GET /webhooks', ALL, { enabled: useMay('connection:manage') }).data?.items;
  return [
    { href: '/settings/providers', name: { en: 'Providers', zh: '模型服务' }, items: providers },
    { href: '/settings/webhooks', name: { en: 'Webhooks', zh: 'Webhook' }, items: webhooks },
    ...useSlot('useConnections').flatMap((read) => read()),
  ]
    .map(({ items, ...page }) => ({ ...page, names: namesIn(items) }))
    .filter(({ names }) => names.length);
}

export function UnreadableKeys({ keys }: { keys: ReturnType<typeof useUnreadableKeys> }) {
  const t = useMessages(messages);
  const [format, locale] = [useFormat(), useLocale()];
  return (
    <Callout tone="danger" title={t.title}>
      {t.cause}
      <ul className="mt-2 flex flex-col gap-1">
        {keys.map(({ href, name, names }) => (
          <li key={href} className="wrap-anywhere">
            <Link className="link" href={href}>
              {name[locale]}
            </Link>
            {` · ${format.list(names)}`}
          </li>
        ))}
      </ul>
    </Callout>
  );
}
