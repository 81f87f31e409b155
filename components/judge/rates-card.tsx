import type { ReactNode } from 'react';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { PromptName } from '../observed/prompt-name';
import { Badge, Card, cn } from '../ui';
import { DOT, HOLLOW_DOT, IntervalBar, Scale } from './interval-bar';
import type { Report } from './judge-state';
import { judgeMessages } from './messages';

const ENDS = [0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1];
const ROW = 'grid items-center gap-x-6 grid-cols-[minmax(0,1fr)_auto] md:grid-cols-[16rem_minmax(0,1fr)_10rem]';
const PICTURE = 'max-md:order-last max-md:col-span-2';

function RateRow({
  rates,
  most,
  name,
  hint,
}: {
  rates: Report['overall'];
  most: number;
  name: ReactNode;
  hint?: string;
}) {
  const t = useMessages(judgeMessages);
  const { percent } = useFormat();
  const { corrected, judged, verdicts, labels } = rates;
  return (
    <li className={cn(ROW, 'py-2')}>
      <div className="min-w-0">
        <div className="wrap-anywhere flex flex-wrap items-center gap-x-2 font-medium">{name}</div>
        <div className="text-faint text-xs">{[hint, t.basis(verdicts, labels)].filter(Boolean).join(' · ')}</div>
      </div>
      <div className={PICTURE}>
        <IntervalBar estimate={corrected} mark={judged} most={most} />
      </div>
      <div className="text-right tabular-nums">
        {corrected ? (
          <div>
            <span className="font-semibold">{percent(corrected.rate)}</span>{' '}
            <span className="text-muted text-xs">
              {percent(corrected.low)}–{percent(corrected.high)}
            </span>
          </div>
        ) : (
          <div className="text-muted">{t.uncorrected}</div>
        )}
        <div className="text-faint text-xs">{t.judgeAlone(percent(judged))}</div>
      </div>
    </li>
  );
}

function ArmName({ arm: { prompt, release } }: { arm: Report['arms'][number] }) {
  const t = useMessages(judgeMessages);
  const state = release?.state === 'live' || release?.state === 'canary' ? release.state : 'earlierRelease';
  return (
    <>
      <PromptName id={prompt} plain />
      {release && (
        <Badge tone={({ live: 'ok', canary: 'warn', earlierRelease: 'neutral' } as const)[state]}>
          {t[state]} #{release.number}
        </Badge>
      )}
    </>
  );
}

export function RatesCard({ report: { overall, arms } }: { report: Report }) {
  const t = useMessages(judgeMessages);
  const locale = useLocale();
  const highest = Math.max(...[overall, ...arms].flatMap(({ judged, corrected }) => [judged, corrected?.high ?? 0]));
  const most = ENDS.find((end) => end >= highest) ?? 1;
  return (
    <Card title={t.rates} description={t.ratesHint}>
      <div>
        <ul className="divide-y">
          {arms.length > 1 && <RateRow rates={overall} most={most} name={t.allTurns} />}
          {arms.map((arm) => (
            <RateRow
              key={JSON.stringify([arm.environment, arm.prompt, arm.bundle])}
              rates={arm}
              most={most}
              name={<ArmName arm={arm} />}
              hint={environmentName(arm.environment, locale)}
            />
          ))}
        </ul>
        <div className={ROW}>
          <div className={cn(PICTURE, 'md:col-start-2')}>
            <Scale ticks={[0, most / 2, most]} most={most} />
          </div>
        </div>
      </div>
      <div className="flex flex-wrap gap-x-5 gap-y-1 text-muted text-xs [&>*]:flex [&>*]:items-center [&>*]:gap-1.5">
        <span>
          <span className={cn(DOT, 'bg-accent')} />
          {t.corrected}
        </span>
        <span>
          <span className={HOLLOW_DOT} />
          {t.judgesRate}
        </span>
      </div>
    </Card>
  );
}
