import { CircleDashed } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMe } from '../api';
import { useFormat, useMessages } from '../i18n';
import { stepMessages } from '../releases/step-messages';
import type { ReleaseProps } from '../releases/types';
import { type ColorTone, cn, Progress, TONE_CLASSES } from '../ui';
import { StepButtons } from './step-buttons';

const PEOPLE_NAMED = 4;

type BannerProps = { tone: ColorTone; overline?: string; title: string; buttons?: ReactNode; children?: ReactNode };

function Banner({ tone, overline, title, buttons, children }: BannerProps) {
  return (
    <div
      className={cn(
        'flex flex-wrap items-center gap-x-6 gap-y-3 p-4',
        tone === 'neutral' ? 'bg-subtle' : TONE_CLASSES[tone].soft,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1">
        {overline && <p className={cn('font-medium text-xs', TONE_CLASSES[tone].text)}>{overline}</p>}
        <h2 className="font-semibold text-base">{title}</h2>
        <div className="flex flex-col gap-1 text-ink/75 empty:hidden">{children}</div>
      </div>
      <div className="flex flex-wrap gap-2 empty:hidden max-sm:w-full max-sm:*:flex-1">{buttons}</div>
    </div>
  );
}

function FinalState({ release: { state, verdict, watchedUntil, warnings } }: ReleaseProps) {
  const t = useMessages(stepMessages);
  const format = useFormat();
  const needsSetup = warnings.some(({ code }) => code === 'not_set_up');
  const titles: Partial<Record<typeof state, string>> = {
    live: needsSetup ? t.isLiveButLacking : t.isLive,
    rolled_back: t.wasRolledBack,
    superseded: t.wasSuperseded,
  };
  return (
    <Banner
      tone={needsSetup ? 'warn' : state === 'live' ? 'ok' : state === 'rolled_back' ? 'danger' : 'neutral'}
      title={titles[state] ?? t.wasClosed}
    >
      {verdict && <p>{verdict.message}</p>}
      {watchedUntil && <p>{t.watchedUntil(format.dateMinute(watchedUntil))}</p>}
    </Banner>
  );
}

/** The one thing to do now and who can do it, or how the release ended. */
export function NextStepView({ release }: ReleaseProps) {
  const t = useMessages(stepMessages);
  const format = useFormat();
  const me = useMe();
  const { next, verdict, blockers, sandbox, authors } = release;
  if (!next) return <FinalState release={release} />;
  const names = next.who.map(({ name }) => name);
  const named =
    names.length > PEOPLE_NAMED + 1 ? [...names.slice(0, PEOPLE_NAMED), t.others(names.length - PEOPLE_NAMED)] : names;
  const tone =
    verdict?.do === 'alarm'
      ? 'danger'
      : next.step === 'fix' || next.step === 'revise' || next.step === 'decide'
        ? 'warn'
        : next.mine
          ? 'accent'
          : 'neutral';
  return (
    <Banner
      tone={tone}
      overline={names.length ? t.next : undefined}
      title={next.message}
      buttons={<StepButtons release={release} />}
    >
      {verdict && <p>{verdict.message}</p>}
      {next.step === 'staff' && <p>{t.lacksPeople}</p>}
      {next.step === 'sign' && !next.mine && authors.some(({ id }) => id === me.id) && <p>{t.youChanged}</p>}
      {!next.mine && names.length > 0 && <p>{t.who(format.list(named, 'disjunction'))}</p>}
      {sandbox.running && (
        <div className="flex items-center gap-3">
          <Progress
            label={next.message}
            value={sandbox.running.done / sandbox.running.total}
            className="w-48 bg-line"
          />
          <span className="text-xs tabular-nums">{t.progress(sandbox.running.done, sandbox.running.total)}</span>
        </div>
      )}
      {blockers.length > 0 && (
        <ul aria-label={t.blockers} className="flex flex-col gap-0.5">
          {blockers.map(({ code, message }) => (
            <li key={code} className="flex gap-2">
              <CircleDashed className="h-lh w-3.5 text-faint" />
              <span className="wrap-anywhere min-w-0">{message}</span>
            </li>
          ))}
        </ul>
      )}
    </Banner>
  );
}
