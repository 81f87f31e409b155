import { RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { type Item, useList, useUrlState, useWrite } from '@/components/api';
import { ChangeCounts } from '@/components/corpora/change-list';
import { CorpusDiff } from '@/components/corpora/corpus-diff';
import { corpusMessages } from '@/components/corpora/messages';
import { UnsavedNote } from '@/components/corpora/unsaved-note';
import { useMessages } from '@/components/i18n';
import { Badge, Button, Confirm, cn, Loaded, LoadMore, RelativeTime, Segmented, Toolbar } from '@/components/ui';
import { ExportMenu } from './export-menu';

type Revision = Item<'GET /corpora/{id}/revisions'>;

function Summary({ revision, isLatest }: { revision: Revision; isLatest: boolean }) {
  const t = useMessages(corpusMessages);
  const { origin, note, author, createdAt } = revision;
  const edited = note || (revision.revision === 1 ? t.created : t.edited);
  return (
    <>
      <span className="flex items-center gap-2 font-medium">
        {t.revision(revision.revision)}
        {isLatest && <Badge tone="accent">{t.latest}</Badge>}
        <RelativeTime at={createdAt} className="ml-auto font-normal text-faint text-xs" />
      </span>
      <span className="line-clamp-2 text-muted">
        {author} ·{' '}
        {origin === 'import' ? t.imported(note ?? '') : origin === 'restore' ? t.restored(note ?? '') : edited}
      </span>
      <ChangeCounts counts={revision} className="text-xs" />
    </>
  );
}

export function RevisionHistory({ id, latest, unsaved }: { id: string; latest: number; unsaved: number }) {
  const t = useMessages(corpusMessages);
  const [url, setUrl] = useUrlState({ revision: '', compare: 'before' });
  const [restoring, setRestoring] = useState(false);
  const shown = Number(url.revision) || latest;
  const isSince = url.compare === 'latest' && shown !== latest;
  const list = useList('GET /corpora/{id}/revisions', { id, limit: 30 });
  const restore = useWrite('POST /corpora/{id}/restore', {
    quiet: true,
    success: t.restored(String(shown)),
    onSuccess() {
      setRestoring(false);
      setUrl({ revision: '' });
    },
  });
  return (
    <div className="grid items-start gap-5 md:grid-cols-[18rem_minmax(0,1fr)]">
      <nav
        aria-label={t.history}
        className="flex max-h-64 flex-col gap-0.5 overflow-y-auto md:sticky md:top-4 md:max-h-[75dvh]"
      >
        <Loaded query={list}>
          {() =>
            list.items?.map((revision) => (
              <button
                key={revision.revision}
                type="button"
                aria-current={revision.revision === shown}
                onClick={() => setUrl({ revision: String(revision.revision) })}
                className={cn(
                  'flex flex-col gap-0.5 rounded-lg px-3 py-2 text-left -outline-offset-2',
                  revision.revision === shown ? 'bg-hover' : 'hover:bg-subtle',
                )}
              >
                <Summary revision={revision} isLatest={revision.revision === latest} />
              </button>
            ))
          }
        </Loaded>
        <LoadMore list={list} />
      </nav>
      <section className="flex min-w-0 flex-col gap-3">
        {shown !== latest && (
          <Toolbar>
            <Segmented
              label={t.compare}
              value={url.compare}
              onValue={(compare) => setUrl({ compare })}
              className="mr-auto"
              options={[
                { value: 'before', label: t.whatItChanged },
                { value: 'latest', label: t.sinceThen },
              ]}
            />
            <ExportMenu id={id} revision={shown} />
            <Button icon={RotateCcw} permission="corpus:write" onClick={() => setRestoring(true)}>
              {t.restore}
            </Button>
          </Toolbar>
        )}
        <CorpusDiff corpus={id} from={isSince ? shown : shown - 1} to={isSince ? latest : shown} />
      </section>
      {restoring && (
        <Confirm
          size="lg"
          title={t.restoreTitle(shown)}
          description={t.restoreHint}
          action={t.restore}
          write={restore}
          onConfirm={() => restore.mutate({ id, revision: shown, base: latest })}
          onClose={() => setRestoring(false)}
        >
          <UnsavedNote rows={unsaved} />
          <CorpusDiff corpus={id} from={latest} to={shown} />
        </Confirm>
      )}
    </div>
  );
}
