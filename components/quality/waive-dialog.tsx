'use client';

import { useState } from 'react';
import { type Input, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Checkbox, Confirm, Segmented } from '@/components/ui';
import { messages } from './messages';
import type { Finding } from './report';
import { RowQuote } from './samples';

type Props = { finding: Finding; chosen: Input<'POST /corpora/{id}/quality/fix'>; onClose(): void };

export function WaiveDialog({ finding, chosen, onClose }: Props) {
  const t = useMessages(messages);
  const [rows, setRows] = useState<string[]>();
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
            { value: 'some', label: t.waiveSome },
          ]}
        />
      )}
      <ul className="max-h-56 divide-y overflow-y-auto rounded-md border *:px-3 *:py-2">
        {finding.samples.map((row) => (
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
        {finding.count > finding.samples.length && (
          <li className="text-faint text-xs">{t.moreRows(finding.count - finding.samples.length)}</li>
        )}
      </ul>
    </Confirm>
  );
}
