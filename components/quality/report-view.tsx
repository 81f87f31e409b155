import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormat, useMessages } from '@/components/i18n';
import { Badge, RelativeTime, Spinner } from '@/components/ui';
import { checkNames, qualityMessages } from './messages';
import { type FindingOutput, type QualityReportOutput, qualityFindingKey, type WaiverOutput } from './report';
import { SampleList } from './samples';

type Props = {
  report: QualityReportOutput;
  /** A newer check is on its way. */
  checking?: boolean;
  /** For a report that spans several corpora. */
  namesCorpus?: boolean;
  findingActions(finding: FindingOutput): ReactNode;
  waiverAction?(waiver: WaiverOutput): ReactNode;
};

function Verdict({ report: { findings, rows }, checking }: Pick<Props, 'report' | 'checking'>) {
  const t = useMessages(qualityMessages);
  const blocking = findings.filter(({ severity }) => severity === 'block').length;
  const icon = blocking ? <CircleAlert className="h-lh text-danger" /> : <CircleCheck className="h-lh text-ok" />;
  const advice = findings.length ? t.onlyAdvice(findings.length) : t.passed;
  return (
    <div role="status" className="flex gap-2">
      {checking ? <Spinner className="h-lh text-faint" /> : icon}
      <div>
        <p className="font-medium">{blocking ? t.mustFix(blocking) : advice}</p>
        <p className="text-muted text-xs">{checking ? t.checking : t.checked(rows)}</p>
      </div>
    </div>
  );
}

const ITEM = 'flex min-w-0 flex-col gap-2 rounded-lg border p-3';
const HEADING = 'flex items-center gap-2 text-muted text-xs';

export function QualityFindingList({ report, checking, namesCorpus, findingActions, waiverAction }: Props) {
  const t = useMessages(qualityMessages);
  const names = useMessages(checkNames);
  const format = useFormat();
  const about = ({ check, corpus }: FindingOutput | WaiverOutput) =>
    namesCorpus ? `${names[check]} · ${corpus}` : names[check];
  return (
    <div className="flex flex-col gap-3">
      <Verdict report={report} checking={checking} />
      <ul className="flex flex-col gap-2 empty:hidden">
        {report.findings.map((finding) => (
          <li key={qualityFindingKey(finding)} className={ITEM}>
            <p className={HEADING}>
              <Badge tone={finding.severity === 'block' ? 'danger' : 'warn'}>{t[finding.severity]}</Badge>
              <span className="max-w-1/2 shrink-0 truncate">{about(finding)}</span>
              {finding.prompts.length > 0 && (
                <span className="ml-auto truncate text-faint">{t.promptNames(format.list(finding.prompts))}</span>
              )}
            </p>
            <p className="wrap-anywhere">{finding.message}</p>
            {findingActions(finding)}
          </li>
        ))}
        {report.waivers.map((waiver) => (
          <li key={waiver.id} className={`${ITEM} border-dashed`}>
            <p className={HEADING}>
              <Badge>{t.waived}</Badge>
              <span className="mr-auto truncate">
                {about(waiver)} · {t.waivedRows(waiver.count)}
              </span>
              {waiverAction?.(waiver)}
            </p>
            <p className="wrap-anywhere whitespace-pre-line">{waiver.reason}</p>
            <p className="text-faint text-xs">
              {waiver.authorName} · <RelativeTime at={waiver.createdAt} />
            </p>
            <SampleList samples={waiver.samples} count={waiver.count} />
          </li>
        ))}
      </ul>
    </div>
  );
}
