'use client';

import { BellOff, RefreshCw, Settings2 } from 'lucide-react';
import { FRESH, useList, useUrlState, useWrite } from '@/components/api';
import { environmentName, useLocale, useMessages } from '@/components/i18n';
import { ExtraSlot } from '@/components/slots';
import {
  Badge,
  Button,
  DataTable,
  EmptyState,
  LinkButton,
  optionsFor,
  PageLayout,
  Tabs,
  timeColumn,
  toast,
} from '@/components/ui';
import { ALERT_STATE_NAMES } from '@/lib/domain/notifications/alert-state';
import { HealthReport } from './health-report';
import { alertMessages } from './messages';

function History() {
  const t = useMessages(alertMessages);
  const locale = useLocale();
  const alerts = useList('GET /alerts', {}, FRESH);
  return (
    <DataTable
      label={t.alerts}
      query={alerts}
      href={({ link }) => link}
      empty={<EmptyState icon={BellOff} title={t.none} description={t.noneHint} />}
      columns={[
        {
          header: t.alerts,
          className: 'w-full max-w-0',
          cell: ({ title, body }) => (
            <span className="block whitespace-pre-line break-words py-1">
              <span className="block font-medium">{title}</span>
              <span className="block font-normal text-muted text-xs">{body}</span>
            </span>
          ),
        },
        {
          header: t.environment,
          from: 'md',
          className: 'whitespace-nowrap',
          cell: ({ environment }) => environmentName(environment, locale) || '—',
        },
        timeColumn(t.began, 'startedAt', { from: 'sm' }),
        {
          header: t.state,
          cell: ({ state }) => (
            <Badge dot tone={state === 'firing' ? 'danger' : state === 'recovered' ? 'ok' : 'neutral'}>
              {ALERT_STATE_NAMES[state][locale]}
            </Badge>
          ),
        },
        { header: '', from: 'lg', cell: ({ id }) => <ExtraSlot of="WriteUpButton" size="sm" alert={id} /> },
      ]}
    />
  );
}

export function AlertsPage() {
  const t = useMessages(alertMessages);
  const [{ tab, week }, setView] = useUrlState({ tab: 'alerts', week: '0' });
  const check = useWrite('POST /alerts/check', { onSuccess: ({ items }) => toast.success(t.checked(items.length)) });
  const actions = (
    <>
      <Button icon={RefreshCw} permission="alert:manage" loading={check.isPending} onClick={() => check.mutate({})}>
        {t.checkNow}
      </Button>
      <LinkButton href="/settings/alerts" icon={Settings2}>
        {t.settings}
      </LinkButton>
    </>
  );
  const tabs = optionsFor(['alerts', 'report'], t);
  return (
    <PageLayout title={t.alerts} description={t.intro} actions={actions}>
      <Tabs value={tab} onValue={(next) => setView({ tab: next })} tabs={tabs}>
        {tab === 'report' ? <HealthReport week={week} onWeek={(next) => setView({ week: next })} /> : <History />}
      </Tabs>
    </PageLayout>
  );
}
