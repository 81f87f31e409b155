import { memo } from 'react';
import { ChatEditor } from '@/components/corpora/chat-editor';
import { useMessages } from '@/components/i18n';
import { QualityFindings, useQuality } from '@/components/quality/quality-findings';
import type { DraftProps } from '@/components/quality/report';
import { RetrievalTest } from '@/components/quality/retrieval-test';
import { ExtraSlot } from '@/components/slots';
import { Badge, FormField, Tabs, Textarea } from '@/components/ui';
import { useDebounced } from '@/components/ui/use-debounced';
import { type Edits, NO_EDITS } from '@/lib/domain/corpus/edits';
import { type Cells, cellOf, historyOf, type Row } from '@/lib/domain/corpus/row';
import { workbenchMessages } from './messages';
import { RowComments, RowHistory } from './row-notes';
import type { CorpusEditing, CorpusOutput } from './use-editing';

export type SideTab = 'checks' | 'retrieval' | 'row';

type RowProps = { corpus: CorpusOutput; editing: CorpusEditing; columns: string[]; nameOf(column: string): string };

function RowDetails({ corpus: { id, kind }, editing, row, columns, nameOf }: RowProps & { row: Row }) {
  const t = useMessages(workbenchMessages);
  const { _id } = row;
  const { readOnly } = editing;
  // Nothing is fetched for rows that the arrow keys only pass through.
  const isSettled = useDebounced(_id, 200) === _id;
  const change = (cells: Cells) => editing.apply({ ...NO_EDITS, update: [{ _id, cells }] }, _id);
  const isInChat = (column: string) =>
    column === 'history'
      ? !cellOf(row, column) || historyOf(row).length > 0
      : column === 'input' || column === 'output';
  return (
    <div className="flex flex-col gap-4">
      {kind !== 'knowledge' && <ChatEditor cells={row} onChange={change} readOnly={readOnly} />}
      {columns
        .filter((column) => kind === 'knowledge' || !isInChat(column))
        .map((column) => (
          <FormField key={column} label={nameOf(column)}>
            <Textarea
              rows={1}
              readOnly={readOnly}
              value={cellOf(row, column)}
              onValue={(text) => change({ [column]: text })}
            />
          </FormField>
        ))}
      <hr />
      {!editing.savedRow(row) ? (
        <p className="text-faint text-xs">{t.saveFirst}</p>
      ) : (
        isSettled && (
          <>
            <RowComments id={id} row={_id} />
            <RowHistory id={id} row={_id} />
            <ExtraSlot of="CorpusRowDetails" key={_id} id={id} row={_id} />
          </>
        )
      )}
    </div>
  );
}

type Props = RowProps & {
  tab: SideTab;
  row?: Row;
  onTab(tab: SideTab): void;
  onShowRows(ids: string[], label: string): void;
  onFix(edits: Edits): void;
};

// Each of these hashes the whole draft when it renders, so none may render for a mere move of the cursor.
const Findings = memo(QualityFindings);
const Question = memo(RetrievalTest);
const FindingsCount = memo(function FindingsCount(draft: DraftProps) {
  const { findings = [] } = useQuality(draft).query.data ?? {};
  const blocks = findings.some(({ severity }) => severity === 'block');
  return findings.length > 0 && <Badge tone={blocks ? 'danger' : 'neutral'}>{findings.length}</Badge>;
});

export function SidePanel({ tab, row, onTab, onShowRows, onFix, ...props }: Props) {
  const t = useMessages(workbenchMessages);
  const { corpus, editing } = props;
  const draft = { corpus: corpus.id, base: editing.revision?.number, edits: editing.edits };
  const checks = (
    <>
      {t.checks}
      <FindingsCount {...draft} />
    </>
  );
  return (
    <>
      <Tabs
        value={tab}
        onValue={onTab}
        className="shrink-0 *:px-3"
        tabs={[
          { value: 'checks', label: checks },
          { value: 'retrieval', label: t.tryIt },
          { value: 'row', label: t.row },
        ]}
      />
      <div className="min-h-0 flex-1 overflow-y-auto p-3">
        {tab === 'checks' && (
          <Findings {...draft} onShowRows={onShowRows} onFix={editing.readOnly ? undefined : onFix} />
        )}
        <div hidden={tab !== 'retrieval'}>
          <Question {...draft} onShowRows={onShowRows} />
        </div>
        {tab === 'row' &&
          (row ? <RowDetails {...props} row={row} /> : <p className="py-8 text-center text-muted">{t.noRow}</p>)}
      </div>
    </>
  );
}
