'use client';

import { BookOpen, Plus, Upload } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, useList, useUrlState, useWrite } from '@/components/api';
import { corpusMessages } from '@/components/corpora/messages';
import { KindBadge, KindField } from '@/components/corpora/names';
import { useFormat, useMessages } from '@/components/i18n';
import {
  Button,
  DataTable,
  EmptyState,
  FormDialog,
  FormField,
  optionsFor,
  PageLayout,
  SearchInput,
  Segmented,
  savedColumn,
  TextInput,
  Toolbar,
} from '@/components/ui';
import { CorpusKind } from '@/lib/domain/corpus/row';
import { CorpusImportDialog } from './import/import-dialog';

function CreateDialog({ onCreated, onClose }: { onCreated(id: string): void; onClose(): void }) {
  const t = useMessages(corpusMessages);
  const [name, setName] = useState('');
  const [kind, setKind] = useState<CorpusKind>('examples');
  const create = useWrite('POST /corpora', { quiet: true, onSuccess: (_, { id }) => onCreated(id) });
  return (
    <FormDialog
      title={t.startEmpty}
      action={t.create}
      write={create}
      disabled={!name.trim()}
      onSubmit={() => create.mutate({ id: name.trim(), kind })}
      onClose={onClose}
    >
      <FormField label={t.name}>
        <TextInput value={name} onValue={setName} maxLength={120} />
      </FormField>
      <KindField value={kind} onValue={setKind} />
    </FormDialog>
  );
}

export function CorporaPage() {
  const t = useMessages(corpusMessages);
  const format = useFormat();
  const router = useRouter();
  const [{ q, kind }, setFilters] = useUrlState({ q: '', kind: '' });
  const [dialog, setDialog] = useState<'import' | 'create'>();
  const list = useList('GET /corpora', { q, kind: CorpusKind.safeParse(kind).data });
  const isEmpty = list.items?.length === 0 && !q && !kind;
  const open = (id: string) => router.push(hrefTo('/corpora', id));
  const close = () => setDialog(undefined);

  const actions = (
    <>
      <Button icon={Plus} permission="corpus:write" onClick={() => setDialog('create')}>
        {t.startEmpty}
      </Button>
      <Button variant="primary" icon={Upload} permission="corpus:write" onClick={() => setDialog('import')}>
        {t.importFile}
      </Button>
    </>
  );
  return (
    <PageLayout title={t.corpora} description={t.about} actions={!isEmpty && actions}>
      {!isEmpty && (
        <Toolbar>
          <SearchInput value={q} onValue={(q) => setFilters({ q })} />
          <Segmented
            label={t.kind}
            value={kind}
            onValue={(kind) => setFilters({ kind })}
            options={[{ value: '', label: t.all }, ...optionsFor(CorpusKind.options, t)]}
          />
        </Toolbar>
      )}
      <DataTable
        label={t.corpora}
        query={list}
        href={({ id }) => hrefTo('/corpora', id)}
        filtered={!!(q || kind)}
        empty={<EmptyState icon={BookOpen} title={t.noCorpora} actions={actions} description={t.noCorporaHint} />}
        columns={[
          { header: t.name, cell: ({ id }) => id, className: 'w-full max-w-0 truncate font-medium' },
          { header: t.kind, cell: ({ kind }) => <KindBadge kind={kind} /> },
          { header: t.rowCount, cell: ({ rows }) => format.number(rows), align: 'right' },
          savedColumn(t.lastSaved),
        ]}
      />
      {dialog === 'create' && <CreateDialog onCreated={open} onClose={close} />}
      {dialog === 'import' && <CorpusImportDialog onImported={open} onClose={close} />}
    </PageLayout>
  );
}
