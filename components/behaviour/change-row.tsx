import { ArrowRight, Shield } from 'lucide-react';
import { Fragment, useState } from 'react';
import { useFormat, useMessages } from '../i18n';
import { Badge, Button, cn } from '../ui';
import { Carriers } from './carriers';
import { ExampleList } from './example-pair';
import { behaviourMessages } from './messages';
import type { ChangeOutput, ChangesPlace } from './types';
import { WatchButton } from './watch-button';

/** `scale` is the share that fills a bar. */
type Props = { change: ChangeOutput; place: ChangesPlace; scale: number };

const FIGURES_AT_FIRST = 3;
const HEADLINE = 'flex break-after-avoid flex-wrap items-start justify-between gap-x-6 gap-y-2';
const SENTENCE = 'wrap-anywhere min-w-0 flex-1 basis-64 font-medium';

/** Before and after, as two bars. The sentence beside them says the same. */
function Bars({ change, place, scale }: Props) {
  const [t, format] = [useMessages(behaviourMessages), useFormat()];
  const isLength = change.kind === 'length';
  const values = {
    live: change.live / (isLength ? 1 : change.liveTotal),
    candidate: change.candidate / (isLength ? 1 : change.candidateTotal),
  };
  const full = isLength ? Math.max(values.live, values.candidate) : scale;
  return (
    <div aria-hidden className="grid w-full grid-cols-[auto_1fr_auto] items-center gap-x-2 gap-y-0.5 text-xs sm:w-64">
      {(['live', 'candidate'] as const).map((side) => (
        <Fragment key={side}>
          <span className="text-faint">{place.names[side]}</span>
          <span className="h-2 overflow-hidden rounded-full bg-hover">
            <span
              className={cn('block h-full rounded-full', side === 'live' ? 'bg-faint' : 'bg-accent')}
              style={{ width: `${(100 * values[side]) / full}%` }}
            />
          </span>
          <span className="min-w-14 text-right tabular-nums">
            {isLength ? t.characters(values[side]) : format.percent(values[side])}
          </span>
        </Fragment>
      ))}
    </div>
  );
}

function GuardsBadge({ guards }: ChangeOutput) {
  const t = useMessages(behaviourMessages);
  return guards && <Badge icon={Shield}>{t[guards]}</Badge>;
}

function Figures({ change, place }: Omit<Props, 'scale'>) {
  const t = useMessages(behaviourMessages);
  const [isOpen, setOpen] = useState(false);
  const { figures, omitted = 0 } = change;
  const shown = isOpen || place.forRecord ? figures : figures.slice(0, FIGURES_AT_FIRST);
  return (
    <>
      <GuardsBadge {...change} />
      {[...shown.entries()].map(([at, { sentence, from, to, pairs, explained, examples }]) => (
        <div key={at} className={cn('flex flex-col gap-2.5', at > 0 && 'mt-2')}>
          <div className={HEADLINE}>
            <p className={SENTENCE}>{sentence}</p>
            <p className="flex min-w-0 flex-wrap items-center gap-1.5 text-xs">
              <s className="wrap-anywhere text-faint">{from}</s>
              <ArrowRight className="size-3 text-faint" />
              <span className="wrap-anywhere font-medium">{to}</span>
              {pairs > 1 && <span className="text-faint">{t.inReplies(pairs)}</span>}
              <Badge tone={explained ? 'neutral' : 'warn'}>{explained ? t.explained : t.unexplained}</Badge>
            </p>
          </div>
          <ExampleList examples={examples.slice(0, 1)} names={place.names} />
        </div>
      ))}
      {shown.length < figures.length ? (
        <Button size="sm" className="self-start" onClick={() => setOpen(true)}>
          {t.moreFigures(figures.length - shown.length)}
        </Button>
      ) : (
        omitted > 0 && <p className="text-muted">{t.omitted(omitted)}</p>
      )}
    </>
  );
}

export function ChangeRow({ change, place, scale }: Props) {
  const t = useMessages(behaviourMessages);
  const [isOpen, setOpen] = useState(false);
  const { kind, text, sentence, examples, ratio } = change;
  if (kind === 'figure') return <Figures change={change} place={place} />;
  return (
    <>
      <div className={HEADLINE}>
        <p className={SENTENCE}>{sentence}</p>
        <Bars change={change} place={place} scale={scale} />
      </div>
      <GuardsBadge {...change} />
      <ExampleList examples={isOpen ? examples : examples.slice(0, 1)} names={place.names} />
      <Carriers {...change} />
      {!place.forRecord && (
        <div className="flex flex-wrap items-center gap-2">
          {ratio && <WatchButton ratio={ratio} phrase={text} />}
          {examples.length > 1 && (
            <Button size="sm" variant="ghost" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
              {isOpen ? t.fewerExamples : t.moreExamples}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
