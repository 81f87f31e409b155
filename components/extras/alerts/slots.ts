import { Siren } from 'lucide-react';
import { FRESH, useRead } from '@/components/api';
import { defineMessages, environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import type { PanelSlots } from '@/components/slots';

const messages = defineMessages({
  firingNow: { en: 'Alerts firing', zh: '未恢复的告警' },
  allAlerts: { en: 'All alerts', zh: '全部告警' },
});

export const alertsSlots: PanelSlots = {
  sidebar: [{ href: '/alerts', icon: Siren, name: { en: 'Alerts', zh: '告警' }, order: 32 }],
  settings: [{ href: '/settings/alerts', name: { en: 'Alerts', zh: '告警' }, order: 70 }],
  useIncidents: () => useRead('GET /alerts', { limit: 30 }).data?.items ?? [],
  useAuditNames: () =>
    useRead('GET /alerts/rules', {}).data?.items.map(({ id, name }) => [`rule:${id}`, { en: name, zh: name }]) ?? [],
  useHomeWarnings() {
    const [t, locale, format] = [useMessages(messages), useLocale(), useFormat()];
    const firing = useRead('GET /alerts', { state: 'firing' }, FRESH).data?.items ?? [];
    const tasks = firing.map(({ id, link, title, body, environment, startedAt }) => ({
      key: id,
      href: link,
      icon: Siren,
      tone: 'danger' as const,
      title,
      detail: [environmentName(environment, locale), format.relative(startedAt), body].filter(Boolean).join(' · '),
    }));
    return tasks.length ? [{ title: t.firingNow, tasks, all: { href: '/alerts', label: t.allAlerts } }] : [];
  },
};
