import { useState } from 'react';
import { useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import type { PromptOutput } from '@/components/prompts/draft';
import { useEstimateFacts } from '@/components/sandbox/estimate';
import { Facts, FormDialog, FormField, Loaded, optionsFor, Select, Textarea } from '@/components/ui';
import { variantMessages } from './messages';
import type { SearchOutput } from './types';

const FOCI = ['accuracy', 'safety', 'compliance', 'length'] as const;
const COUNTS = ['10', '30', '60', '100'];

export function NewSearch({ saved: { id, revision }, onClose }: { saved: PromptOutput; onClose(): void }) {
  const t = useMessages(variantMessages);
  const factsOf = useEstimateFacts();
  const [goal, setGoal] = useState('');
  const [focus, setFocus] = useState<SearchOutput['focus']>('accuracy');
  const [count, setCount] = useState('30');
  const wanted = { id, count: Number(count) };
  const estimate = useRead('GET /prompts/{id}/variants/estimate', wanted, { keepPrevious: true });
  const start = useWrite('POST /prompts/{id}/variants', { quiet: true, onSuccess: onClose });
  return (
    <FormDialog
      title={t.make}
      description={t.makeHint(revision)}
      action={t.make}
      write={start}
      disabled={!goal.trim() || !estimate.data}
      onSubmit={() => start.mutate({ ...wanted, goal, focus })}
      onClose={onClose}
    >
      <FormField label={t.goal}>
        <Textarea rows={2} maxLength={300} placeholder={t.goalExample} value={goal} onValue={setGoal} />
      </FormField>
      <div className="grid grid-cols-2 gap-4">
        <FormField label={t.focus}>
          <Select value={focus} onValue={setFocus} options={optionsFor(FOCI, t)} />
        </FormField>
        <FormField label={t.count}>
          <Select value={count} onValue={setCount} options={COUNTS.map((value) => ({ value, label: value }))} />
        </FormField>
      </div>
      <Loaded query={estimate}>
        {({ variants, rewrites, screeningCases, heldBack, ...figures }) => (
          <Facts
            className="rounded-md bg-subtle p-3"
            items={[
              [t.tab, t.plan(variants, rewrites)],
              [t.cases, t.split(screeningCases, heldBack)],
              ...factsOf(figures),
            ]}
          />
        )}
      </Loaded>
    </FormDialog>
  );
}
