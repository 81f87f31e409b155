import { Scale } from 'lucide-react';
import { useState } from 'react';
import { useBase, useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, Callout, FormDialog, FormField, TextInput } from '@/components/ui';
import { ratioMessages } from '../messages';
import { MetricCards } from '../metric-card';
import { ATTRIBUTION } from '../metrics';
import { type ScopeProps, selectionOf } from '../scope';
import { WithSeries } from '../with-series';
import { BubbleChart } from './bubbles';

const SUGGESTED_PER_DAY = 500;

function Judge() {
  const t = useMessages(ratioMessages);
  const { data } = useRead('GET /judge', {}, { everyMs: 10_000 });
  const [typed, setTyped] = useState<string>();
  const base = useBase({ perDay: data?.perDay }, typed !== undefined);
  const save = useWrite('PUT /judge', {
    quiet: true,
    labels: t,
    success: t.saved,
    onSuccess: () => setTyped(undefined),
  });
  if (!data) return null;
  const { perDay, usedToday } = data;
  return (
    <>
      <Callout
        icon={Scale}
        title={perDay ? t.judgeOn(usedToday, perDay) : t.judgeOff}
        action={
          <Button size="sm" permission="model:operate" onClick={() => setTyped(String(perDay || SUGGESTED_PER_DAY))}>
            {perDay ? t.changeBudget : t.turnOn}
          </Button>
        }
      >
        {t.judgeHint}
      </Callout>
      {typed !== undefined && (
        <FormDialog
          title={t.judge}
          action={t.save}
          write={save}
          disabled={!/^\d+$/.test(typed.trim())}
          onSubmit={() => save.mutate({ perDay: Number(typed), base })}
          onClose={() => setTyped(undefined)}
        >
          <FormField label={t.perDay} hint={t.perDayHint}>
            <TextInput inputMode="numeric" value={typed} onValue={setTyped} />
          </FormField>
        </FormDialog>
      )}
    </>
  );
}

export function AttributionTab({ scope, onChange }: ScopeProps) {
  return (
    <>
      <WithSeries selection={selectionOf(scope)} by="prompt" onNarrow={onChange}>
        {(charted) => (
          <>
            <BubbleChart {...charted} />
            <MetricCards metrics={ATTRIBUTION} {...charted} />
          </>
        )}
      </WithSeries>
      <Judge />
    </>
  );
}
