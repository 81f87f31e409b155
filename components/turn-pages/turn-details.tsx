import Link from 'next/link';
import type { ReactNode } from 'react';
import { isMet } from '@/lib/domain/ratio/ratio';
import { SYMPTOMS } from '@/lib/domain/triage/evidence';
import { hrefTo, type Output } from '../api';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { TurnLabels } from '../judge/turn-labels';
import { ownRatioHref, useRatios } from '../known-ratios/use-ratios';
import { PromptName } from '../observed/prompt-name';
import { useSlot } from '../slots';
import { turnMessages } from '../turns/messages';
import { useModelName } from '../turns/model-name';
import { Card, Code, Facts, Fingerprint, RelativeTime } from '../ui';
import { traceHref } from './timeline';

type Turn = Output<'GET /turns/{requestId}'>;

const link = (href: string, text: string) => (
  <Link href={href} prefetch={false} className="link wrap-anywhere">
    {text}
  </Link>
);
const searchLink = (by: string, q: string | null) =>
  q && link(`/turns?${new URLSearchParams({ by, q, minutes: '43200' })}`, q);

function FeedbackCard({ feedback }: Pick<Turn, 'feedback'>) {
  const t = useMessages(turnMessages);
  const { number } = useFormat();
  return (
    <Card title={t.feedback}>
      {[...feedback.entries()].map(
        ([order, { at, rating, comment, completed, escalated, clicked, events, scores }]) => (
          <div key={order}>
            <div className="wrap-anywhere flex justify-between gap-3">
              {[
                rating && t.stars(rating),
                completed !== null && (completed ? t.completed : t.incomplete),
                escalated && t.escalated,
                clicked && t.clicked,
                ...Object.entries(events ?? {}).map(([name, happened]) => t.reported(name, happened ? t.yes : t.no)),
                ...Object.entries(scores ?? {}).map(([name, score]) => t.reported(name, number(score))),
              ]
                .filter(Boolean)
                .join(' · ')}
              <RelativeTime at={at} className="shrink-0 text-faint text-xs" />
            </div>
            {comment && <p className="wrap-anywhere whitespace-pre-wrap text-muted">{comment}</p>}
          </div>
        ),
      )}
    </Card>
  );
}

/** The own ratios that it met, and those that the app answered for it. The judge has a card of its own. */
function OwnRatiosCard({ measures }: Pick<Turn, 'measures'>) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  const { percent } = useFormat();
  const rows = useRatios().flatMap(({ id, name, kind }) => {
    const ratio = measures[id];
    if (kind === 'builtIn' || kind === 'judge' || !ratio) return [];
    const answer = ratio.count ? t.yes : isMet(ratio) ? t.onlyBeforeGuards : t.no;
    return (
      <div key={id} className="flex items-baseline justify-between gap-3">
        {link(ownRatioHref(id), name[locale])}
        <span className="shrink-0">{kind === 'score' ? percent(ratio.count) : answer}</span>
      </div>
    );
  });
  if (rows.length === 0) return null;
  return (
    <Card title={t.ownRatios} className="gap-2">
      {rows}
    </Card>
  );
}

function AssessmentCard({ drift, grade }: Pick<Turn, 'drift' | 'grade'>) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  const { number } = useFormat();
  const facts: [string, ReactNode][] = [
    [SYMPTOMS.drift.name[locale], drift !== null && number(drift)],
    [SYMPTOMS.quality.name[locale], grade && `${number(grade.quality)} / 5`],
    [SYMPTOMS.unsupported.name[locale], grade && (grade.unsupported ? t.unsupported : t.supported)],
  ];
  return (
    <Card title={t.assessment}>
      <Facts items={facts.filter(([, value]) => value)} />
      {grade?.reason && (
        <p className="wrap-anywhere text-muted">
          {grade.reason} <span className="block text-faint text-xs">{t.judgeOpinion}</span>
        </p>
      )}
    </Card>
  );
}

export function TurnDetails({ turn }: { turn: Turn }) {
  const t = useMessages(turnMessages);
  const locale = useLocale();
  const format = useFormat();
  const modelName = useModelName();
  const links = useSlot('useTurnLinks').flatMap((read) => read(turn.requestId));
  const { lock, route } = turn.trace;
  const facts: [string, ReactNode][] = [
    [t.prompt, turn.prompt && <PromptName key="prompt" id={turn.prompt} className="link wrap-anywhere" />],
    [t.route, route?.join(' → ')],
    [
      t.release,
      turn.bundle
        ? link(hrefTo('/releases', turn.release), `#${turn.releaseNumber ?? ''} · ${t[turn.arm]}`)
        : t.noRelease,
    ],
    [t.environment, environmentName(turn.environment, locale)],
    ...(turn.bundle ? links : []).map(({ label, href, text }): [string, ReactNode] => [label, link(href, text)]),
    [t.user, searchLink('user', turn.user)],
    [t.conversation, searchLink('conversation', turn.conversation)],
    [t.channel, turn.channel],
    [t.scenario, turn.scenario],
    [t.model, modelName(turn.model)],
    [t.firstToken, turn.firstTokenMs !== null && format.duration(turn.firstTokenMs)],
    [t.latency, format.duration(turn.latencyMs)],
    [t.tokens, turn.inputTokens !== null && t.tokensInOut(turn.inputTokens, turn.outputTokens ?? 0)],
    [t.cost, turn.cost?.toLocaleString(locale, { maximumSignificantDigits: 3 })],
    [t.requestId, <Code key="id">{turn.requestId}</Code>],
    [t.trace, turn.traceId && link(traceHref(turn.traceId, ''), turn.traceId)],
  ];
  const versions = [
    [t.bundle, turn.bundle],
    ...Object.entries(lock?.prompts ?? {}),
    ...Object.entries(lock?.corpora ?? {}),
  ] as const;

  return (
    <div className="flex min-w-0 flex-col gap-4">
      {turn.feedback.length > 0 && <FeedbackCard feedback={turn.feedback} />}
      <OwnRatiosCard measures={turn.measures} />
      <TurnLabels requestId={turn.requestId} prompt={turn.prompt} />
      {(turn.grade || turn.drift !== null) && <AssessmentCard {...turn} />}
      <Card title={t.details}>
        <Facts items={facts.filter(([, value]) => value)} />
      </Card>
      {turn.bundle && (
        <Card title={t.versions} className="gap-2">
          {versions.map(([name, fingerprint]) => (
            <div key={name + fingerprint} className="flex items-baseline justify-between gap-3">
              <span className="truncate text-muted">{name}</span>
              <Fingerprint value={fingerprint} />
            </div>
          ))}
        </Card>
      )}
    </div>
  );
}
