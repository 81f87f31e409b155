'use client';

import { Rocket } from 'lucide-react';
import { STATE_NAMES } from '@/lib/domain/release/state';
import { hrefTo, type Input, useList, useUrlState } from '../api';
import { EnvironmentFilter } from '../environments/environment-select';
import { environmentName, useLocale, useMessages } from '../i18n';
import { PromptFilter } from '../prompts/prompt-select';
import { releaseMessages } from '../releases/messages';
import { ReleaseButton } from '../releases/release-button';
import { ReleaseStateBadge } from '../releases/state-badge';
import { Badge, DataTable, EmptyState, PageLayout, PersonView, RelativeTime, Segmented, Toolbar } from '../ui';

export function ReleasesPage() {
  const t = useMessages(releaseMessages);
  const locale = useLocale();
  const [filters, setFilters] = useUrlState({ state: '', prompt: '', environment: '' });
  const releases = useList('GET /releases', filters as Input<'GET /releases'>, { everyMs: 10_000 });
  return (
    <PageLayout title={t.releases} description={t.intro} actions={<ReleaseButton variant="primary" />}>
      <Toolbar>
        <Segmented
          label={t.state}
          value={filters.state}
          onValue={(state) => setFilters({ state })}
          options={[
            { value: '', label: t.all },
            { value: 'open', label: t.open },
            { value: 'live', label: STATE_NAMES.live[locale] },
            { value: 'rolled_back', label: STATE_NAMES.rolled_back[locale] },
          ]}
        />
        <PromptFilter value={filters.prompt} onValue={(prompt) => setFilters({ prompt })} />
        <EnvironmentFilter withAll value={filters.environment} onValue={(environment) => setFilters({ environment })} />
      </Toolbar>
      <DataTable
        label={t.releases}
        query={releases}
        href={({ id }) => hrefTo('/releases', id)}
        filtered={Object.values(filters).some(Boolean)}
        empty={<EmptyState icon={Rocket} title={t.none} description={t.noneHint} />}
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
