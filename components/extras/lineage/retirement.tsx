import { Archive } from 'lucide-react';
import Link from 'next/link';
import { hrefTo, type Item, useList, useRead, useWrite } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import { Badge, Button, Callout, DataTable, EmptyState } from '@/components/ui';
import { GRACE_DAYS, IDLE_DAYS } from '@/lib/domain/lineage/retirement';
import { lineageMessages } from './messages';

type Retiring = Item<'GET /retirements'>;
const TONE = { noticed: 'warn', archived: 'neutral' } as const;

function KeepButton({ prompt, state }: Retiring) {
  const t = useMessages(lineageMessages);
  const keep = useWrite('POST /prompts/{id}/keep');
  return (
    <Button size="sm" permission="prompt:write" loading={keep.isPending} onClick={() => keep.mutate({ id: prompt })}>
      {state === 'archived' ? t.bringBack : t.keep}
    </Button>
  );
}

function useArchiveText() {
  const [t, format] = [useMessages(lineageMessages), useFormat()];
  return ({ state, archivedAt }: Retiring) =>
    (state === 'archived' ? t.archivedOn : t.archivesOn)(format.date(archivedAt));
}

export function RetirementNote({ prompt }: { prompt: string }) {
  const [t, format, archiveText] = [useMessages(lineageMessages), useFormat(), useArchiveText()];
  const retiring = useRead('GET /retirements', { prompt }).data?.items[0];
  if (!retiring) return null;
  return (
    <Callout
      tone={TONE[retiring.state]}
      icon={Archive}
      title={archiveText(retiring)}
      action={<KeepButton {...retiring} />}
    >
      {t.unusedSince(format.date(retiring.usedAt))} {retiring.state === 'archived' && t.frozen}
    </Callout>
  );
}

export function RetirementTab() {
  const [t, format, archiveText] = [useMessages(lineageMessages), useFormat(), useArchiveText()];
  const list = useList('GET /retirements', {});
  return (
    <>
      <p className="text-muted">{t.retirementRule(IDLE_DAYS, GRACE_DAYS)}</p>
      <DataTable
        label={t.retirement}
        query={list}
        rowKey={({ prompt }) => prompt}
        empty={<EmptyState icon={Archive} title={t.nothingRetires} />}
        columns={[
          {
            header: t.prompt,
            className: 'w-full max-w-0 truncate font-medium',
            cell: ({ prompt, name }) => (
              <Link prefetch={false} href={hrefTo('/prompts', prompt)} className="hover:underline">
                {name || prompt}
              </Link>
            ),
          },
          { header: t.owners, from: 'lg', className: 'whitespace-nowrap', cell: ({ owners }) => format.list(owners) },
          { header: t.lastUsed, from: 'md', className: 'whitespace-nowrap', cell: ({ usedAt }) => format.date(usedAt) },
          { header: t.state, from: 'sm', cell: (row) => <Badge tone={TONE[row.state]}>{archiveText(row)}</Badge> },
          { header: '', align: 'right', cell: (row) => <KeepButton {...row} /> },
        ]}
      />
    </>
  );
}
