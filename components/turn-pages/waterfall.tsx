import { Wrench } from 'lucide-react';
import Link from 'next/link';
import { Fragment } from 'react';
import type { KnownRatio } from '@/lib/domain/ratio-definitions/catalog';
import { hrefTo } from '../api';
import { useFormat, useMessages } from '../i18n';
import { useRatios } from '../known-ratios/use-ratios';
import { PromptName } from '../observed/prompt-name';
import { turnMessages } from '../turns/messages';
import { useModelName } from '../turns/model-name';
import { Badge, Card, cn } from '../ui';
import { type ListedTurn, type Timeline, turnHref } from './timeline';
import { TurnBadges } from './turn-badges';

const ROW =
  'grid grid-cols-[minmax(0,1fr)_5.5rem] items-center gap-x-4 gap-y-1.5 px-4 md:grid-cols-[minmax(0,2fr)_minmax(0,3fr)_5.5rem]';
const LABEL = 'col-span-2 min-w-0 md:col-span-1';

type BarProps = { fromMs: number; ms: number; totalMs: number; className: string };

function Bar({ fromMs, ms, totalMs, className }: BarProps) {
  const percent = (part: number) => `${(100 * part) / (totalMs || 1)}%`;
  return (
    <div aria-hidden className="flex border-x">
      <div style={{ flexBasis: percent(fromMs) }} />
      <div className={cn('min-w-0.5 shrink-0 rounded-xs', className)} style={{ flexBasis: percent(ms) }} />
    </div>
  );
}

type StepProps = { turn: ListedTurn; number: number; search: string; ratios: KnownRatio[] };

function StepLabel({ turn, number, search, ratios }: StepProps) {
  const t = useMessages(turnMessages);
  const modelName = useModelName();
  const tools = turn.tools ?? [];
  return (
    <div className={cn(LABEL, 'flex flex-col gap-1')}>
      <div className="flex flex-wrap items-baseline gap-x-2">
        <Link href={turnHref(turn.requestId, search)} prefetch={false} className="link font-medium">
          {t.step(number)}
        </Link>
        <span className="min-w-0 max-w-full truncate text-muted">{modelName(turn.model)}</span>
      </div>
      <div className="flex min-w-0 items-baseline gap-x-2 text-xs">
        {turn.bundle ? (
          <Link href={hrefTo('/releases', turn.release)} prefetch={false} className="link shrink-0">
            {t.releaseNumber(turn.releaseNumber)}
          </Link>
        ) : (
          <span className="shrink-0 text-muted">{t.passedThrough}</span>
        )}
        <PromptName id={turn.prompt} className="truncate text-muted hover:underline" />
      </div>
      <div className="flex flex-wrap gap-1">
        {[...new Set(tools)].map((name) => {
          const times = tools.filter((other) => other === name).length;
          return (
            <Badge key={name} icon={Wrench} className="font-mono">
              {times > 1 ? `${name} ×${times}` : name}
            </Badge>
          );
        })}
        <TurnBadges turns={[turn]} ratios={ratios} />
      </div>
    </div>
  );
}

/** Each turn as a bar on one time axis, with the app's own time between them. */
export function Waterfall({ steps, totalMs, search }: Timeline & { search: string }) {
  const t = useMessages(turnMessages);
  const { duration, cost } = useFormat();
  const ratios = useRatios();
  return (
    <Card flush>
      <div className={cn(ROW, 'bg-subtle py-2 text-muted text-xs')}>
        <h2 className={cn(LABEL, 'font-medium')}>{t.timeline}</h2>
        <div className="flex justify-between tabular-nums">
          <span>0</span>
          <span>{duration(totalMs)}</span>
        </div>
      </div>
      <ol aria-label={t.timeline}>
        {steps.map(({ turn, startMs, appMs }, at) => (
          <Fragment key={turn.requestId}>
            {appMs >= 1 && (
              <li className={cn(ROW, 'border-t bg-subtle/50 py-1.5 text-muted text-xs')}>
                <span className={LABEL}>{t.inApp}</span>
                <Bar fromMs={startMs - appMs} ms={appMs} totalMs={totalMs} className="h-2 bg-line-strong" />
                <span className="text-right tabular-nums">{duration(appMs)}</span>
              </li>
            )}
            <li className={cn(ROW, 'border-t py-2.5')}>
              <StepLabel turn={turn} number={at + 1} search={search} ratios={ratios} />
              <Bar
                fromMs={startMs}
                ms={turn.latencyMs}
                totalMs={totalMs}
                className={cn('h-4', turn.error ? 'bg-danger' : 'bg-accent')}
              />
              <div className="text-right tabular-nums">
                {duration(turn.latencyMs)}
                {turn.cost !== null && <p className="text-faint text-xs">{`${t.cost} ${cost(turn.cost)}`}</p>}
              </div>
            </li>
          </Fragment>
        ))}
      </ol>
    </Card>
  );
}
