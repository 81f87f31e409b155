import { BookOpen, Plus } from 'lucide-react';
import { useState } from 'react';
import { type Input, useList, useRead, useUrlState } from '@/components/api';
import { useFormat, useLocale, useMessages } from '@/components/i18n';
import { ReleaseStateBadge } from '@/components/releases/state-badge';
import { useSlot } from '@/components/slots';
import {
  Badge,
  Button,
  DataTable,
  Dialog,
  EmptyState,
  Loaded,
  SearchInput,
  Toolbar,
  timeColumn,
} from '@/components/ui';
import { Layer } from '@/lib/domain/triage/evidence';
import { LAYERS } from '@/lib/domain/triage/triage';
import { lineageMessages } from '../messages';
import { caseBookMessages } from './messages';
import { WriteUpSheet } from './write-up';
import { LayerSelect, NewWriteUp } from './write-up-dialog';

type Origin = Input<'GET /write-up-draft'>;

function Origins({ onPick }: { onPick(origin: Origin): void }) {
  const [t, format] = [useMessages(caseBookMessages), useFormat()];
  const releases = useRead('GET /releases', { limit: 30 });
  const incidents = useSlot('useIncidents').flatMap((read) => read());
  const choices = [
    ...incidents.map(({ id, title, startedAt }) => ({
      ...{ id, title, at: startedAt, origin: { alert: id } },
      badge: <Badge tone="danger">{t.incident}</Badge>,
    })),
    ...(releases.data?.items ?? []).map((release) => ({
      ...{
        id: release.id,
        title: `${release.prompt} #${release.number}`,
        at: release.openedAt,
        origin: { release: release.id },
      },
      badge: <ReleaseStateBadge {...release} />,
    })),
  ].sort((one, other) => other.at.localeCompare(one.at));
  return (
    <Loaded query={releases}>
      {() => (
        <div className="-mx-2">
          {!choices.length && <EmptyState title={t.nothingYet} />}
          {choices.map(({ id, title, at, origin, badge }) => (
            <button
              key={id}
              type="button"
              className="flex w-full items-center gap-3 rounded-md px-2 py-2 text-left hover:bg-hover"
              onClick={() => onPick(origin)}
            >
              <span className="flex-1 truncate">{title}</span>
              {badge}
              <span className="shrink-0 text-faint text-xs">{format.relative(at)}</span>
            </button>
          ))}
        </div>
      )}
    </Loaded>
  );
}

export function CaseBookTab() {
  const [t, b, locale] = [useMessages(lineageMessages), useMessages(caseBookMessages), useLocale()];
  const [{ q, entry, ...view }, setView] = useUrlState({ q: '', layer: '', entry: '' });
  const [origin, setOrigin] = useState<Origin | 'asking'>();
  const layer = Layer.safeParse(view.layer).data;
  const list = useList('GET /write-ups', { q, layer });
  const close = () => setOrigin(undefined);
  return (
    <>
      <Toolbar>
        <SearchInput value={q} onValue={(q) => setView({ q })} placeholder={b.find} />
        <LayerSelect
          label={b.layer}
          none={b.allLayers}
          value={layer ?? null}
          onValue={(next) => setView({ layer: next ?? '' })}
        />
        <Button
          variant="primary"
          icon={Plus}
          permission="release:comment"
          className="ml-auto"
          onClick={() => setOrigin('asking')}
        >
          {b.newWriteUp}
        </Button>
      </Toolbar>
      <DataTable
        label={t.caseBook}
        query={list}
        onOpen={({ id }) => setView({ entry: id })}
        filtered={Boolean(q || layer)}
        empty={<EmptyState icon={BookOpen} title={b.none} description={b.noneHint} />}
        columns={[
          { header: b.title, className: 'w-full max-w-0 truncate', cell: ({ title }) => title },
          { header: b.layer, cell: (row) => row.layer && <Badge>{LAYERS[row.layer].name[locale]}</Badge> },
          { header: t.prompt, from: 'md', className: 'max-w-48 truncate', cell: ({ prompt }) => prompt },
          timeColumn(b.written, 'createdAt', { from: 'sm' }),
        ]}
      />
      {entry && <WriteUpSheet id={entry} onClose={() => setView({ entry: '' })} />}
      {origin === 'asking' ? (
        <Dialog title={b.origin} onClose={close}>
          <Origins onPick={setOrigin} />
        </Dialog>
      ) : (
        origin && <NewWriteUp origin={origin} onClose={close} />
      )}
    </>
  );
}
