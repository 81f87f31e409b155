import Link from 'next/link';
import { isObservedPrompt } from '@/lib/domain/observed/ids';
import { hrefTo, type Output, useRead } from '../api';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { PromptName } from '../observed/prompt-name';
import { useModelName } from '../turns/model-name';
import { Badge, Button, Callout, Card } from '../ui';
import { ChangeList, Compared } from './change-list';
import { behaviourMessages } from './messages';

type Periods = Output<'GET /behaviour-changes'>;

export const PERIOD_MINUTES = { hour: 60, day: 1440, week: 7 * 1440, fortnight: 14 * 1440 };
export type PeriodName = keyof typeof PERIOD_MINUTES;

/** What Reins knows of that could be the cause. */
function Meanwhile({ prompt, changes }: { prompt: string; changes: Periods }) {
  const [t, { percent }, modelName] = [useMessages(behaviourMessages), useFormat(), useModelName()];
  const { releases, models, items, withheld } = changes;
  const isUnexplained = !releases.length && !models.length;
  return (
    <Callout title={t.meanwhile}>
      {releases.length > 0 && (
        <p className="flex flex-wrap gap-x-3">
          {releases.toReversed().map(({ id, number, state }) => (
            <Link key={id} href={hrefTo('/releases', id)} className="link">
              {state === 'rolled_back' ? t.rolledBackNumber(number) : t.releaseNumber(number)}
            </Link>
          ))}
        </p>
      )}
      {models.map(({ model, live, candidate }) => (
        <p key={model} className="wrap-anywhere">
          {t.modelShare(modelName(model), percent(live), percent(candidate))}
        </p>
      ))}
      {isUnexplained && <p>{isObservedPrompt(prompt) ? t.sameModels : t.nothingReleased}</p>}
      {isUnexplained && items.length + withheld > 0 && <p>{t.elsewhere}</p>}
    </Callout>
  );
}

type Props = {
  prompt: string;
  environment?: string;
  to?: string;
  period: PeriodName;
  onPeriod(period: PeriodName): void;
};

/** One prompt's latest period against the one before. */
export function PeriodChanges({ prompt, environment, to, period, onPeriod }: Props) {
  const [t, locale, { dateMinute }] = [useMessages(behaviourMessages), useLocale(), useFormat()];
  const minutes = PERIOD_MINUTES[period];
  const query = useRead('GET /behaviour-changes', { prompt, environment, minutes, to });
  const { data } = query;
  const length = minutes > 1440 ? t.days(minutes / 1440) : t.hours(minutes / 60);
  const names = to
    ? { live: t.earlier, candidate: t.later }
    : { live: t.periodBefore(length), candidate: t.lastPeriod(length) };
  // With no earlier turns the prompt is young, and a shorter period may have two sides.
  const shorter = period !== 'hour' && !to && data && data.candidateTotal > data.liveTotal && (
    <Button size="sm" onClick={() => onPeriod(period === 'day' ? 'hour' : 'day')}>
      {period === 'day' ? t.tryHour : t.tryDay}
    </Button>
  );
  const tooFew = (
    <Callout title={t.tooFew} action={shorter}>
      {t.tooFewCustomers}
    </Callout>
  );
  const title = (
    <>
      <PromptName id={prompt} className="wrap-anywhere hover:underline" />
      {data && <Badge>{environmentName(data.environment, locale)}</Badge>}
    </>
  );
  return (
    <Card
      title={title}
      description={data && t.ofPeriods(data.candidateTotal, data.liveTotal, length, to && dateMinute(to))}
    >
      <Compared query={query}>
        {(changes) => {
          const isFound = changes.items.length + changes.withheld > 0;
          const isDoubtful = isFound && changes.questions === 'different';
          return (
            <>
              {isDoubtful && <Callout tone="warn">{t.different}</Callout>}
              <ChangeList changes={changes} place={{ names }} tooFew={tooFew} />
              {(isFound || !changes.tooFew) && <Meanwhile prompt={prompt} changes={changes} />}
              {(changes.questions === 'evened' || (isFound && !isDoubtful)) && (
                <p className="text-faint text-xs">{t[changes.questions]}</p>
              )}
            </>
          );
        }}
      </Compared>
    </Card>
  );
}
