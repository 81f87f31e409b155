import { ArrowLeft } from 'lucide-react';
import { useState } from 'react';
import { useRead, useWrite } from '@/components/api';
import { CorpusDiff } from '@/components/corpora/corpus-diff';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { PromptDiff } from '@/components/prompts/prompt-diff';
import { BlindSpots } from '@/components/sandbox/findings';
import { MeasureList } from '@/components/sandbox/measures';
import { ExchangeView } from '@/components/sandbox/replies';
import { Badge, Button, Card, Loaded, Progress, Section } from '@/components/ui';
import { lineageMessages } from '../messages';
import { type ComparisonOutput, GainsAndCosts, LiveFigures } from './figures';
import { upgradeMessages } from './messages';

const REPLIES_AT_FIRST = 5;

function RunStatus({ id, state, done, total }: ComparisonOutput) {
  const t = useMessages(upgradeMessages);
  const stop = useWrite('POST /comparisons/{id}/cancel');
  if (state === 'finished') return null;
  const button = state === 'running' && (
    <Button size="sm" permission="playground:run" loading={stop.isPending} onClick={() => stop.mutate({ id })}>
      {t.stop}
    </Button>
  );
  return (
    <Card title={t[state]} description={t.answered(done, total)} actions={button}>
      <Progress label={t[state]} value={done / total} tone={button ? 'accent' : 'neutral'} />
    </Card>
  );
}

function CaseResults({ report, replies, startedAt }: ComparisonOutput) {
  const t = useMessages(upgradeMessages);
  const [showsAll, setShowsAll] = useState(false);
  if (!report) return null;
  const whole = { ...report, replies, finishedAt: startedAt };
  const names = { live: t.from, candidate: t.to };
  return (
    <Card title={t.onCases} description={t.onCasesHint(report.total, report.better, report.worse)} className="gap-6">
      <MeasureList {...whole} names={names} />
      <BlindSpots {...whole} />
      <Section title={t.replies} className="gap-5">
        {replies.slice(0, showsAll ? undefined : REPLIES_AT_FIRST).map((reply) => (
          <ExchangeView key={reply.rank} {...reply} names={names} />
        ))}
        {!showsAll && replies.length > REPLIES_AT_FIRST && (
          <Button size="sm" className="self-start" onClick={() => setShowsAll(true)}>
            {t.loadMore}
          </Button>
        )}
      </Section>
    </Card>
  );
}

function ComparedChanges({ changes }: ComparisonOutput) {
  const [t, u] = [useMessages(lineageMessages), useMessages(upgradeMessages)];
  return (
    <Card title={u.changes}>
      {changes.map(({ kind, id, from, to }) => (
        <div key={`${kind}:${id}`} className="flex flex-col gap-2">
          <p className="wrap-anywhere font-medium">
            <span className="font-normal text-muted">{t[kind]}</span> {id}{' '}
            {!(from && to) && <Badge>{to ? u.added : u.dropped}</Badge>}
          </p>
          {from && to && kind === 'prompt' && <PromptDiff from={from.fingerprint} to={to.fingerprint} />}
          {from && to && kind === 'corpus' && <CorpusDiff corpus={id} from={from.revision} to={to.revision} />}
        </div>
      ))}
    </Card>
  );
}

export function UpgradeReport({ id, onBack }: { id: string; onBack(): void }) {
  const [t, format, locale] = [useMessages(lineageMessages), useFormat(), useLocale()];
  const query = useRead('GET /comparisons/{id}', { id }, { everyMs: (data) => data?.state === 'running' && 1000 });
  return (
    <>
      <Button size="sm" variant="ghost" icon={ArrowLeft} className="-ml-2 self-start" onClick={onBack}>
        {t.upgrades}
      </Button>
      <Loaded query={query}>
        {(comparison) => (
          <Section
            className="gap-4"
            title={`${comparison.prompt} · ${t.revision(comparison.fromRevision)} → ${t.revision(comparison.toRevision)}`}
            description={`${environmentName(comparison.environment, locale)} · ${format.dateTime(comparison.startedAt)}`}
          >
            <RunStatus {...comparison} />
            {comparison.report && <GainsAndCosts {...comparison} />}
            <ComparedChanges {...comparison} />
            <LiveFigures {...comparison} />
            <CaseResults {...comparison} />
          </Section>
        )}
      </Loaded>
    </>
  );
}
