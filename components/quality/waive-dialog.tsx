import { useMemo, useState } from 'react';
import { type Input, useWrite } from '@/components/api';
import { useRevision } from '@/components/corpora/use-revision';
import { useMessages } from '@/components/i18n';
import { Checkbox, Confirm, SearchInput, Segmented } from '@/components/ui';
import { applyEdits, type Edits } from '@/lib/domain/corpus/edits';
import type { Row } from '@/lib/domain/corpus/row';
import { type SearchCache, searchFor } from '@/lib/domain/corpus/search';
import { qualityMessages } from './messages';
import type { FindingOutput } from './report';
import { RowQuote } from './samples';

const LISTED = 100;

function findRows({ rows, samples }: FindingOutput, all: Row[], q: string, cache: SearchCache) {
  const places = new Map(all.map(({ _id }, at) => [_id, at]));
  const notes = new Map(samples.map(({ _id, note }) => [_id, note]));
  const matches = searchFor(q, cache);
  return rows.flatMap((_id) => {
    const at = places.get(_id) ?? -1;
    const row = all[at];
    return row && matches(row)
      ? { _id, input: row.input, output: row.output, number: at + 1, note: notes.get(_id) }
      : [];
  });
}

type Props = { finding: FindingOutput; chosen: Input<'POST /corpora/{id}/quality/fix'>; onClose(): void };

export function WaiveDialog({ finding, chosen, onClose }: Props) {
  const t = useMessages(qualityMessages);
  const [rows, setRows] = useState<string[]>();
  const [q, setQ] = useState('');
  // The finding quotes only its first rows. Choosing among them all needs the corpus.
  const { revision } = useRevision(chosen.id, { latest: rows && Number(chosen.base) });
  const edits = chosen.edits as Edits;
  const query = rows ? q : '';
  const [cache] = useState<SearchCache>(() => new WeakMap());
  const all = useMemo(() => revision?.share === 1 && applyEdits(revision.rows, edits), [revision, edits]);
  const found = useMemo(
    () => (all ? findRows(finding, all, query, cache) : finding.samples),
    [finding, all, query, cache],
  );
  const more = (query ? found.length : finding.count) - Math.min(found.length, LISTED);
  const waive = useWrite('POST /corpora/{id}/waivers', { quiet: true, success: t.waived, onSuccess: onClose });
  return (
    <Confirm
      title={t.waiveTitle}
      description={t.waiveNote}
      action={t.waive}
      reason="required"
      write={waive}
      disabled={rows?.length === 0}
      onConfirm={(reason) => waive.mutate({ ...chosen, rows, reason })}
      onClose={onClose}
    >
      <p className="wrap-anywhere font-medium">{finding.message}</p>
      {finding.count > 1 && (
        <Segmented
          label={t.whichRows}
          value={rows ? 'some' : 'all'}
          onValue={(scope) => setRows(scope === 'some' ? [] : undefined)}
          options={[
            { value: 'all', label: t.waiveAll(finding.count) },
            { value: 'some', label: rows?.length ? t.chosenRows(rows.length) : t.waiveSome },
          ]}
        />
      )}
      {rows && <SearchInput value={q} onValue={setQ} />}
      <ul className="max-h-56 divide-y overflow-y-auto rounded-md border empty:hidden *:px-3 *:py-2">
        {found.slice(0, LISTED).map((row) => (
          <li key={row._id} className="flex items-start gap-3">
            {rows && (
              <Checkbox
                hideLabel
                label={t.row(row.number)}
                checked={rows.includes(row._id)}
                onValue={(isOn) => setRows(isOn ? [...rows, row._id] : rows.filter((id) => id !== row._id))}
              />
            )}
            <RowQuote row={row} />
          </li>
        ))}
        {more > 0 && <li className="text-faint text-xs">{t.moreRows(more)}</li>}
      </ul>
    </Confirm>
  );
}
