'use client';

import { Check, CircleCheckBig, SkipForward, Undo2, X } from 'lucide-react';
import Link from 'next/link';
import { useEffect, useEffectEvent, useState } from 'react';
import { useRouteId } from '../api';
import { useLocale, useMessages } from '../i18n';
import { ownRatioHref, useRatios } from '../known-ratios/use-ratios';
import { Badge, Button, Card, EmptyCard, Kbd, LinkButton, PageHeader, ProblemNote, Progress, Skeleton } from '../ui';
import { FewFlaggedNote, TRUST_TONES } from './agreement-card';
import { ExchangeView } from './exchange-view';
import { type Report, StateNote, useReport } from './judge-state';
import { MakeCase } from './make-case';
import { judgeMessages } from './messages';
import { useQueue } from './use-queue';

type Queue = ReturnType<typeof useQueue>;

/** A key that is held down labels one turn, and keys stay silent in a field or a dialog. */
function useKeys(actions: Record<string, () => void>) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const key = event.key.toLowerCase();
    const isTaken = event.altKey || ((event.ctrlKey || event.metaKey) && key !== 'z');
    const isElsewhere =
      event.target instanceof Element && event.target.closest('input, textarea, [role=dialog], [role=menu]');
    if (event.repeat || event.isComposing || isTaken || isElsewhere || !actions[key]) return;
    event.preventDefault();
    actions[key]();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** A figure that moved with each label would tell whether the judge had agreed, and invite an undo. */
const LABELS_PER_UPDATE = 5;

function QueueProgress({ id, ...now }: { id: string; agreement: Report['agreement']; labelled: number }) {
  const t = useMessages(judgeMessages);
  const [shown, setShown] = useState(now);
  const { labelled } = now;
  const since = labelled - shown.labelled;
  const { trust, flagged, unflagged } = shown.agreement;
  const isDue = !labelled || since >= Math.min(LABELS_PER_UPDATE, shown.agreement.missing);
  if (now.agreement !== shown.agreement && (isDue || now.agreement.trust === 'good')) setShown(now);
  const missing = Math.max(1, shown.agreement.missing - since);
  const labels = flagged.labels + unflagged.labels + since;
  const words = { good: t.enough, poor: t.enoughPoor, unmeasured: t.toGo(missing) }[trust];
  return (
    <div className="flex flex-col gap-1.5">
      <p className="flex flex-wrap justify-between gap-x-4 text-muted text-xs">
        <span role="status">
          {words}{' '}
          {trust !== 'unmeasured' && (
            <Link href={ownRatioHref(id)} className="link">
              {t.seeResults}
            </Link>
          )}
        </span>
        <span className="tabular-nums">{t.labelled(labelled)}</span>
      </p>
      <Progress
        label={words}
        tone={TRUST_TONES[trust]}
        value={trust === 'unmeasured' ? labels / (labels + missing) : 1}
      />
    </div>
  );
}

/** It stays in one place, under a thumb, however long the turn is. */
function AnswerBar({ id, queue }: { id: string; queue: Queue }) {
  const t = useMessages(judgeMessages);
  const last = queue.answered.at(-1);
  const answers = [
    ['yes', Check, 'Y'],
    ['no', X, 'N'],
    ['skip', SkipForward, 'S'],
  ] as const;
  return (
    <div className="sticky bottom-0 -mx-4 mt-auto flex flex-col gap-2 border-t bg-surface px-4 pt-2 pb-4 md:rounded-t-lg md:border-x">
      <div className="flex h-7 items-center gap-2 text-muted text-xs">
        {last && (
          <>
            <Badge>{t.previous(last.answer === 'skip' ? t.skipped : t[last.answer])}</Badge>
            <span className="min-w-0 flex-1 truncate">{last.turn.reply}</span>
            {last.answer !== 'skip' && (
              <MakeCase key={last.turn.requestId} id={id} turn={last.turn} label={last.answer === 'yes'} />
            )}
            <Button size="sm" icon={Undo2} onClick={queue.undo} aria-keyshortcuts="Z">
              {t.undo}
              <Key>Z</Key>
            </Button>
          </>
        )}
      </div>
      <div className="grid grid-cols-[2fr_2fr_1fr] gap-2">
        {answers.map(([answer, icon, key]) => (
          <Button
            key={answer}
            icon={icon}
            className="h-14 touch-manipulation text-base md:h-12"
            disabled={queue.turns.length === 0}
            aria-keyshortcuts={key}
            onClick={() => queue.answer(answer)}
          >
            {t[answer]}
            <Key>{key}</Key>
          </Button>
        ))}
      </div>
    </div>
  );
}

const Key = ({ children }: { children: string }) => (
  <span aria-hidden className="ml-1 max-md:hidden">
    <Kbd>{children}</Kbd>
  </span>
);

function LabelQueue({ id }: { id: string }) {
  const t = useMessages(judgeMessages);
  const locale = useLocale();
  const name = useRatios().find((ratio) => ratio.id === id)?.name[locale] ?? id;
  const report = useReport(id).data;
  const queue = useQueue(id);
  const [turn] = queue.turns;
  const agreement = queue.agreement ?? report?.agreement;
  useKeys({ y: () => queue.answer('yes'), n: () => queue.answer('no'), s: () => queue.answer('skip'), z: queue.undo });
  const shown = turn?.requestId;
  useEffect(() => {
    if (shown) scrollTo({ top: 0 });
  }, [shown]);

  return (
    <div className="mx-auto flex min-h-[calc(100dvh-3rem)] w-full max-w-3xl flex-col gap-4 px-4 pt-4 md:px-8 md:pt-7 lg:min-h-dvh">
      <PageHeader title={t.labelling} description={t.queueHint} back={{ href: ownRatioHref(id), label: name }} />
      {agreement && (
        <QueueProgress
          id={id}
          agreement={agreement}
          labelled={queue.answered.filter(({ answer }) => answer !== 'skip').length}
        />
      )}
      {report && agreement?.unflagged.missing === 0 && <FewFlaggedNote report={report} />}
      {queue.sentence && (
        <div className="rounded-lg bg-accent-soft px-4 py-3">
          <p className="text-muted text-xs">{t.isItTrue}</p>
          <p className="wrap-anywhere whitespace-pre-wrap font-medium text-base">{queue.sentence}</p>
        </div>
      )}
      {turn ? (
        <Card key={turn.requestId} className="animate-appear">
          <ExchangeView turn={turn} />
        </Card>
      ) : queue.error ? (
        <ProblemNote error={queue.error} onRetry={queue.retry} />
      ) : queue.isEmpty ? (
        <>
          {report && <StateNote report={report} />}
          <EmptyCard
            icon={CircleCheckBig}
            title={t.queueEmpty}
            description={t.queueEmptyHint}
            actions={<LinkButton href={ownRatioHref(id)}>{t.seeResults}</LinkButton>}
          />
        </>
      ) : (
        <Skeleton lines={4} />
      )}
      {queue.sentence && <AnswerBar id={id} queue={queue} />}
    </div>
  );
}

export function LabelPage() {
  const id = useRouteId();
  return <LabelQueue key={id} id={id} />;
}
