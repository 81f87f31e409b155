import { Scale } from 'lucide-react';
import { useState } from 'react';
import { useList, useUrlState } from '@/components/api';
import { environmentName, useLocale, useMessages } from '@/components/i18n';
import { PromptFilter } from '@/components/prompts/prompt-select';
import { Badge, Button, DataTable, EmptyState, Toolbar, timeColumn } from '@/components/ui';
import { lineageMessages } from '../messages';
import { CompareDialog } from './compare-dialog';
import { upgradeMessages } from './messages';
import { UpgradeReport } from './report';

export function UpgradesTab() {
  const [t, u, locale] = [useMessages(lineageMessages), useMessages(upgradeMessages), useLocale()];
  const [{ prompt, to, report }, setView] = useUrlState({ prompt: '', to: '', report: '' });
  const [isAsking, setAsking] = useState(Boolean(to));
  const list = useList('GET /comparisons', { prompt: prompt || undefined }, { enabled: !report });
  function show(id: string) {
    setAsking(false);
    setView({ to: '', report: id });
  }
  if (report) return <UpgradeReport id={report} onBack={() => show('')} />;
  return (
    <>
      <Toolbar>
        <PromptFilter value={prompt} onValue={(prompt) => setView({ prompt })} />
        <Button
          variant="primary"
          icon={Scale}
          permission="playground:run"
          className="ml-auto"
          onClick={() => setAsking(true)}
        >
          {u.compare}
        </Button>
      </Toolbar>
      <DataTable
        label={t.upgrades}
        query={list}
        onOpen={({ id }) => show(id)}
        empty={<EmptyState icon={Scale} title={u.none} description={u.noneHint} />}
        columns={[
          { header: t.prompt, className: 'w-full max-w-0 truncate', cell: (row) => row.prompt },
          {
            header: u.versions,
            className: 'whitespace-nowrap',
            cell: ({ fromRevision, toRevision, state }) => (
              <>
                {t.revision(fromRevision)} → {toRevision} {state !== 'finished' && <Badge>{u[state]}</Badge>}
              </>
            ),
          },
          {
            header: t.environment,
            from: 'md',
            className: 'whitespace-nowrap',
            cell: (row) => environmentName(row.environment, locale),
          },
          { header: u.by, from: 'md', className: 'whitespace-nowrap', cell: ({ author }) => author },
          timeColumn(u.when, 'startedAt', { from: 'sm' }),
        ]}
      />
      {isAsking && <CompareDialog prompt={prompt} to={to} onStarted={show} onClose={() => show('')} />}
    </>
  );
}
