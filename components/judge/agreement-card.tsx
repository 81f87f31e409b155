import { ListChecks } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { FEWEST_LABELS, LEAST_AGREEMENT } from '@/lib/domain/judge/agreement';
import { hrefTo } from '../api';
import { useMessages } from '../i18n';
import { useDefinitions } from '../known-ratios/use-ratios';
import { Badge, Button, Callout, Card } from '../ui';
import { IntervalBar, Scale } from './interval-bar';
import type { Report } from './judge-state';
import { judgeMessages } from './messages';

type Agreement = Report['agreement'];

export const TRUST_TONES = { good: 'ok', poor: 'danger', unmeasured: 'accent' } as const;

function TrustBadge({ trust }: Pick<Agreement, 'trust'>) {
  const t = useMessages(judgeMessages);
  return (
    <Badge dot tone={trust === 'unmeasured' ? 'warn' : TRUST_TONES[trust]}>
      {t[trust]}
    </Badge>
  );
}

function Sides({ agreement }: { agreement: Agreement }) {
  const t = useMessages(judgeMessages);
  return (
    <div className="grid gap-x-10 gap-y-3 sm:grid-cols-2">
      {(['flagged', 'unflagged'] as const).map((name) => {
        const side = agreement[name];
        return (
          <div key={name}>
            <p className="flex flex-wrap justify-between gap-x-3">
              <span className="font-medium">{t[name]}</span>
              <span className="text-muted tabular-nums">{t.agreed(side.agreed, side.labels)}</span>
            </p>
            <IntervalBar
              estimate={side.high - side.low < 1 ? side : null}
              line={LEAST_AGREEMENT}
              tone={TRUST_TONES[side.trust]}
            />
            <Scale ticks={[0, LEAST_AGREEMENT, 1]} />
          </div>
        );
      })}
    </div>
  );
}

/** No amount of labelling helps until the judge has flagged enough. */
export function FewFlaggedNote({ report: { seen, agreement, backlog } }: { report: Report }) {
  const t = useMessages(judgeMessages);
  const isStuck =
    seen.verdicts > 0 && !backlog && seen.flagged < FEWEST_LABELS && agreement.flagged.trust === 'unmeasured';
  return isStuck && <Callout>{t.fewFlagged(seen.flagged)}</Callout>;
}

export function AgreementCard({ id, report }: { id: string; report: Report }) {
  const t = useMessages(judgeMessages);
  const router = useRouter();
  const { agreement, otherJudges, seen } = report;
  const { trust, missing, model } = agreement;
  const isOnlyCharted = useDefinitions()?.find((one) => one.id === id)?.worse === 'neither';
  const hint = trust === 'unmeasured' ? t.unmeasuredHint(missing) : t[`${trust}Hint`];
  return (
    <Card
      title={
        <>
          {t.agreement}
          <TrustBadge trust={trust} />
        </>
      }
      description={isOnlyCharted ? t.onlyCharted : hint}
      actions={
        <Button
          variant={trust === 'unmeasured' ? 'primary' : 'secondary'}
          icon={ListChecks}
          permission="turn:label"
          disabled={seen.verdicts === 0}
          onClick={() => router.push(hrefTo('/ratios/label', id))}
        >
          {t.startLabelling}
        </Button>
      }
    >
      <Sides agreement={agreement} />
      <p className="text-faint text-xs">
        {model && `${t.judgedBy(model)} · `}
        {t.rule}
      </p>
      <FewFlaggedNote report={report} />
      {otherJudges.map((other) => (
        <div key={other.model} className="flex flex-col gap-2 border-t pt-3">
          <p className="flex flex-wrap items-center gap-2 text-muted">
            {t.judgedBy(other.model ?? '')}
            <TrustBadge trust={other.trust} />
          </p>
          <Sides agreement={other} />
        </div>
      ))}
    </Card>
  );
}
