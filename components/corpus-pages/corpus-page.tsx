'use client';

import { Trash2, Upload } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, useMay, useRead, useRouteId, useUrlState } from '@/components/api';
import { corpusMessages } from '@/components/corpora/messages';
import { KindBadge } from '@/components/corpora/names';
import { useMessages } from '@/components/i18n';
import { NewPromptDialog } from '@/components/prompts/new-prompt-dialog';
import { NotYetLive } from '@/components/releases/not-yet-live';
import { Button, cn, Loaded, Menu, MenuItem, PageHeader, PageLayout, RemoveDialog, Tabs } from '@/components/ui';
import { ExportMenu } from './export-menu';
import { CorpusImportDialog } from './import/import-dialog';
import { RevisionHistory } from './revision-history';
import type { CorpusOutput } from './workbench/use-editing';
import { Workbench } from './workbench/workbench';

function Usage({ id, kind, prompts }: CorpusOutput) {
  const t = useMessages(corpusMessages);
  const [isCreating, setCreating] = useState(false);
  const mayCreate = useMay('prompt:write') && kind === 'examples' && !prompts.length;
  const links = prompts.length ? prompts.map((id) => [id, hrefTo('/prompts', id)]) : [[t.useIt, '/prompts']];
  return (
    <p className="flex flex-wrap items-baseline gap-x-3">
      {prompts.length ? t.usedBy : t.unused}
      {mayCreate && (
        <button type="button" className="link" onClick={() => setCreating(true)}>
          {t.makePrompt}
        </button>
      )}
      {isCreating && <NewPromptDialog examples={id} onClose={() => setCreating(false)} />}
      {links.map(([label, href = '']) => (
        <Link key={href} href={href} className="link">
          {label}
        </Link>
      ))}
    </p>
  );
}

function CorpusScreen({ corpus }: { corpus: CorpusOutput }) {
  const { id, kind, revision } = corpus;
  const t = useMessages(corpusMessages);
  const router = useRouter();
  const [{ tab }, setUrl] = useUrlState({ tab: 'rows' });
  const [dialog, setDialog] = useState<'import' | 'delete'>();
  const [unsaved, setUnsaved] = useState(0);
  const hasDraft = unsaved > 0;
  const close = () => setDialog(undefined);
  const isHistory = tab === 'history';
  return (
    <div className={cn('flex min-w-0 flex-col gap-3 px-4 pt-5 pb-4 md:px-8', !isHistory && 'lg:h-dvh lg:min-h-160')}>
      <PageHeader
        title={id}
        back={{ href: '/corpora', label: t.corpora }}
        badges={<KindBadge kind={kind} />}
        description={<Usage {...corpus} />}
        actions={
          <>
            <Button icon={Upload} permission="corpus:write" onClick={() => setDialog('import')}>
              {t.importFile}
            </Button>
            <ExportMenu id={id} revision={revision} unsaved={unsaved} />
            <Menu>
              <MenuItem danger icon={Trash2} permission="corpus:write" onSelect={() => setDialog('delete')}>
                {t.delete}
              </MenuItem>
            </Menu>
          </>
        }
      />
      <div title={hasDraft ? t.saveFirst : undefined} className="has-[>:empty]:hidden">
        <div inert={hasDraft} className={cn('transition', hasDraft && 'opacity-50 grayscale')}>
          <NotYetLive corpus={id} />
        </div>
      </div>
      <Tabs
        value={isHistory ? 'history' : 'rows'}
        onValue={(tab) => setUrl({ tab })}
        tabs={[
          { value: 'rows', label: t.rowsTab, count: corpus.rows },
          { value: 'history', label: t.history, count: revision },
        ]}
      />
      {/* It stays mounted, so that a look at the history costs neither the undo steps nor a reload. */}
      <div className={isHistory ? 'hidden' : 'contents'}>
        <Workbench corpus={corpus} onDraft={setUnsaved} />
      </div>
      {isHistory && <RevisionHistory id={id} latest={revision} unsaved={unsaved} />}
      {dialog === 'import' && <CorpusImportDialog into={id} unsaved={unsaved} onImported={close} onClose={close} />}
      {dialog === 'delete' && (
        <RemoveDialog
          route="DELETE /corpora/{id}"
          input={{ id }}
          title={t.deleteTitle(id)}
          description={t.deleteHint}
          action={t.delete}
          onDone={() => router.replace('/corpora')}
          onClose={close}
        />
      )}
    </div>
  );
}

export function CorpusPage() {
  const t = useMessages(corpusMessages);
  const id = useRouteId();
  const query = useRead('GET /corpora/{id}', { id }, { everyMs: 5000 });
  if (query.data) return <CorpusScreen key={`${query.data.firstRevision} ${id}`} corpus={query.data} />;
  return (
    <PageLayout wide title={id} back={{ href: '/corpora', label: t.corpora }}>
      <Loaded query={query} />
    </PageLayout>
  );
}
