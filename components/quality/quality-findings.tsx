import { WandSparkles } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useMay, useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, DialogButton, Loaded, toast } from '@/components/ui';
import { countEdits, type Edits } from '@/lib/domain/corpus/edits';
import { qualityMessages } from './messages';
import type { DraftProps, FindingOutput } from './report';
import { QualityFindingList } from './report-view';

import { WaiveDialog } from './waive-dialog';

type Props = DraftProps & {
  onShowRows(ids: string[], label: string): void;
  /** Previews the edits. Without it, no fix is offered. */
  onFix?(edits: Edits): void;
};

/** The quality gate on a corpus as it is being edited. */
export function useQuality({ corpus, base, edits }: DraftProps) {
  const [settled, setSettled] = useState(edits);
  const query = useRead('POST /corpora/{id}/quality', { id: corpus, base, edits: settled }, { keepPrevious: true });
  // One check at a time: on a large corpus, one for each pause in typing would queue up behind each other.
  useEffect(() => {
    const timer = query.isFetching ? undefined : setTimeout(() => setSettled(edits), 400);
    return () => clearTimeout(timer);
  }, [edits, query.isFetching]);
  return { query, checking: settled !== edits || query.isFetching };
}

function Actions({ finding, corpus, base, edits, onShowRows, onFix }: Props & { finding: FindingOutput }) {
  const t = useMessages(qualityMessages);
  const mayWaive = useMay('corpus:write');
  const chosen = { id: corpus, base, edits, check: finding.check, prompt: finding.prompts[0] };
  const fix = useWrite('POST /corpora/{id}/quality/fix', {
    refresh: false,
    onSuccess: (fixes) => (countEdits(fixes) ? onFix?.(fixes) : toast(t.nothingToFix)),
  });
  const waive = (close: () => void) => <WaiveDialog finding={finding} chosen={chosen} onClose={close} />;
  return (
    <div className="flex flex-wrap gap-1.5">
      {onFix && finding.fix && (
        <Button size="sm" icon={WandSparkles} loading={fix.isPending} onClick={() => fix.mutate(chosen)}>
          {finding.fix}
        </Button>
      )}
      <Button
        size="sm"
        variant={finding.fix ? 'ghost' : 'secondary'}
        onClick={() => onShowRows(finding.rows, finding.message)}
      >
        {t.showRows}
      </Button>
      {mayWaive && (
        <DialogButton size="sm" variant="ghost" dialog={waive}>
          {t.waive}
        </DialogButton>
      )}
    </div>
  );
}

export function QualityFindings(props: Props) {
  const t = useMessages(qualityMessages);
  const mayWaive = useMay('corpus:write');
  const { query, checking } = useQuality(props);
  const takeBack = useWrite('DELETE /corpora/{id}/waivers/{waiver}');
  return (
    <Loaded query={query}>
      {(report) => (
        <div className="flex flex-col gap-3">
          <QualityFindingList
            report={report}
            checking={checking}
            findingActions={(finding) => <Actions {...props} finding={finding} />}
            waiverAction={({ id }) =>
              mayWaive && (
                <Button
                  size="sm"
                  variant="ghost"
                  className="-my-1 -mr-1"
                  loading={takeBack.isPending && takeBack.variables.waiver === id}
                  onClick={() => takeBack.mutate({ id: props.corpus, waiver: id })}
                >
                  {t.takeBack}
                </Button>
              )
            }
          />
          {report.prompts === 0 && <p className="text-faint text-xs">{t.noPrompt}</p>}
        </div>
      )}
    </Loaded>
  );
}
