import { Scale } from 'lucide-react';
import { useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { BudgetDialog } from '@/components/judge/budget-dialog';
import { Callout, DialogButton } from '@/components/ui';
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
  if (!data) return null;
  const { perDay, usedToday, ratiosOnly } = data;
  const grades = perDay > 0 && !ratiosOnly;
  const suggested = { perDay: perDay || SUGGESTED_PER_DAY };
  return (
    <Callout
      icon={Scale}
      title={grades ? t.judgeOn(usedToday, perDay) : t.judgeOff}
      action={
        <DialogButton
          size="sm"
          permission="model:operate"
          dialog={(close) => <BudgetDialog budget={data} suggested={suggested} onClose={close} />}
        >
          {grades ? t.changeBudget : t.turnOn}
        </DialogButton>
      }
    >
      {t.judgeHint}
    </Callout>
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
