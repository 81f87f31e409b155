'use client';

import { Rocket } from 'lucide-react';
import { releaseMessages } from '@/components/releases/messages';
import { ReleaseButton } from '@/components/releases/release-button';
import { ReleaseStateBadge } from '@/components/releases/state-badge';
import { STATE_NAMES } from '@/lib/domain/release/state';
import { hrefTo, type Input, useList, useRead, useUrlState } from '../api';
import { common, environmentName, useLocale, useMessages } from '../i18n';
import { PromptSelect } from '../prompts/prompt-select';
import { Badge, DataTable, EmptyState, PageLayout, PersonView, RelativeTime, Segmented, Select, Toolbar } from '../ui';

export function ReleasesPage() {
  const t = useMessages(releaseMessages);
  const c = useMessages(common);
  const locale = useLocale();
  const [filters, setFilters] = useUrlState({ state: '', prompt: '', environment: '' });
  const releases = useList('GET /releases', filters as Input<'GET /releases'>, { everyMs: 10_000 });
  const environments = useRead('GET /environments', {}).data?.items ?? [];
  return (
    <PageLayout title={t.releases} description={t.intro} actions={<ReleaseButton variant="primary" />}>
      <Toolbar>
        <Segmented
          label={t.state}
          value={filters.state}
          onValue={(state) => setFilters({ state })}
          options={[
            { value: '', label: c.all },
            { value: 'open', label: t.open },
            { value: 'live', label: STATE_NAMES.live[locale] },
            { value: 'rolled_back', label: STATE_NAMES.rolled_back[locale] },
          ]}
        />
        <PromptSelect
          label={c.prompt}
          none={t.allPrompts}
          value={filters.prompt}
          onValue={(prompt) => setFilters({ prompt })}
        />
        <Select
          label={c.environment}
          value={filters.environment}
          onValue={(environment) => setFilters({ environment })}
          options={[
            { value: '', label: t.allEnvironments },
            ...environments.map(({ id }) => ({ value: id, label: environmentName(id, locale) })),
          ]}
        />
      </Toolbar>
      <DataTable
        label={t.releases}
        rows={releases.items}
        query={releases}
        rowKey={({ id }) => id}
        href={({ id }) => hrefTo('/releases', id)}
        filtered={Object.values(filters).some(Boolean)}
        empty={
          <EmptyState icon={Rocket} title={t.none}>
            {t.noneHint}
          </EmptyState>
        }
        columns={[
          {
            header: t.release,
            className: 'w-full max-w-0',
            cell: ({ number, prompt, environment, note }) => (
              <>
                <p className="truncate font-medium">
                  {prompt} <span className="font-normal text-faint tabular-nums">#{number}</span>
                </p>
                <p className="truncate text-faint text-xs">
                  {[environmentName(environment, locale), note].filter(Boolean).join(' · ')}
                </p>
              </>
            ),
          },
          { header: t.state, cell: (release) => <ReleaseStateBadge {...release} /> },
          {
            header: t.nextStep,
            from: 'md',
            className: 'whitespace-nowrap',
            cell: ({ next }) => (
              <span className="flex items-center gap-2 text-muted">
                {next?.message}
                {next?.mine && <Badge tone="accent">{t.yourTurn}</Badge>}
              </span>
            ),
          },
          {
            header: t.opened,
            from: 'sm',
            className: 'whitespace-nowrap',
            cell: ({ openedBy, openedAt }) => (
              <PersonView name={openedBy.name} detail={<RelativeTime at={openedAt} />} />
            ),
          },
        ]}
      />
    </PageLayout>
  );
}
