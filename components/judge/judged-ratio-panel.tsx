import { useMay } from '../api';
import { Loaded } from '../ui';
import { AgreementCard } from './agreement-card';
import { Disagreements } from './disagreements';
import { JudgeState, useReport } from './judge-state';
import { RatesCard } from './rates-card';

/** What a judged ratio's page shows beside its chart. */
export function JudgedRatioPanel({ id }: { id: string }) {
  const mayRead = useMay('conversation:read');
  return (
    <Loaded query={useReport(id)}>
      {(report) => (
        <div className="flex flex-col gap-5">
          <JudgeState report={report} />
          <AgreementCard id={id} report={report} />
          {report.arms.length > 0 && <RatesCard report={report} />}
          {mayRead && <Disagreements key={report.number} id={id} number={report.number} />}
        </div>
      )}
    </Loaded>
  );
}
