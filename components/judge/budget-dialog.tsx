import { useState } from 'react';
import { type Output, useBase, useWrite } from '../api';
import { useMessages } from '../i18n';
import { Checkbox, FormDialog, FormField, TextInput } from '../ui';
import { judgeMessages } from './messages';

type Budget = Output<'GET /judge'>;
type Props = { budget: Budget; suggested: Pick<Budget, 'perDay' | 'ratiosOnly'>; onClose(): void };

export function BudgetDialog({ budget, suggested, onClose }: Props) {
  const t = useMessages(judgeMessages);
  const [typed, setTyped] = useState(String(suggested.perDay));
  const [ratiosOnly, setRatiosOnly] = useState(!!suggested.ratiosOnly);
  const base = useBase({ perDay: budget.perDay, ratiosOnly: !!budget.ratiosOnly });
  const save = useWrite('PUT /judge', { quiet: true, labels: t, success: t.saved, onSuccess: onClose });
  return (
    <FormDialog
      title={t.judge}
      action={t.save}
      write={save}
      disabled={!/^\d+$/.test(typed.trim())}
      onSubmit={() => save.mutate({ perDay: Number(typed), ratiosOnly, base })}
      onClose={onClose}
    >
      <FormField label={t.perDay} hint={t.perDayHint}>
        <TextInput inputMode="numeric" value={typed} onValue={setTyped} />
      </FormField>
      <Checkbox label={t.ratiosOnly} hint={t.ratiosOnlyHint} checked={ratiosOnly} onValue={setRatiosOnly} />
    </FormDialog>
  );
}
