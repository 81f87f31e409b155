import { DEFAULT_PER_DAY } from '@/lib/domain/ratio/budget';
import { DAY_MS } from '@/lib/domain/time';
import { type Output, useRead } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Callout, Card, DialogButton, ProgressNote } from '../ui';
import { BudgetDialog } from './budget-dialog';
import { judgeMessages } from './messages';

export type Report = Output<'GET /judge/ratios/{id}'>;

export const useReport = (id: string) =>
  useRead('GET /judge/ratios/{id}', { id }, { everyMs: (report) => (report?.backlog ? 2000 : 10_000) });

/** Why nothing is judged, if so. */
export function StateNote({ report: { state, failure } }: { report: Report }) {
  const t = useMessages(judgeMessages);
  const format = useFormat();
  if (state === 'spent')
    return <Callout tone="warn">{t.spent(format.time(Math.ceil(Date.now() / DAY_MS) * DAY_MS))}</Callout>;
  if (state !== 'judging' && state !== 'failing')
    return <Callout tone={state === 'no_turns' ? 'neutral' : 'warn'}>{t[state]}</Callout>;
  if (!failure) return null;
  const { model, code, cause = t.callsFail, fix = '', failed, tries } = failure;
  if (state === 'judging') return <p className="text-muted">{t.someFail(failed, tries)}</p>;
  return (
    <Callout tone="danger" title={t.failing(model)} className="wrap-anywhere">
      {code === 'unreadable' ? t.unreadable : `${cause} ${fix}`}
    </Callout>
  );
}

export function JudgeState({ report }: { report: Report }) {
  const t = useMessages(judgeMessages);
  const { number, percent, date } = useFormat();
  const { budget, backlog } = report;
  const { verdicts, turns, since } = report.seen;
  const suggested = budget.perDay ? budget : { perDay: DEFAULT_PER_DAY, ratiosOnly: true };
  return (
    <Card
      title={t.judge}
      description={
        verdicts ? t.seen(number(verdicts), number(turns), percent(verdicts / turns), date(since)) : t.seenNone
      }
      actions={
        <>
          {budget.perDay > 0 && (
            <span className="text-faint text-xs">{t.used(number(budget.usedToday), number(budget.perDay))}</span>
          )}
          <DialogButton
            size="sm"
            permission="model:operate"
            dialog={(close) => <BudgetDialog budget={budget} suggested={suggested} onClose={close} />}
          >
            {t.changeBudget}
          </DialogButton>
        </>
      }
    >
      <StateNote report={report} />
      {backlog && report.state === 'judging' && (
        <ProgressNote
          className="py-0"
          label={t.backlog(backlog.done, backlog.total)}
          value={backlog.total ? backlog.done / backlog.total : undefined}
        />
      )}
    </Card>
  );
}
