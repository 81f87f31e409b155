import { Timer } from 'lucide-react';
import Link from 'next/link';
import { hrefTo, type Output, useRead, useUrlState } from '@/components/api';
import { EnvironmentFilter } from '@/components/environments/environment-select';
import { useFormat, useMessages } from '@/components/i18n';
import { PromptFilter } from '@/components/prompts/prompt-select';
import { Card, CHART_COLORS, cn, EmptyState, Loaded, Select, Stat, Toolbar } from '@/components/ui';
import { LeadTimeStage, type StageDurations } from '@/lib/domain/lineage/lead-time';
import { lineageMessages } from './messages';

function StageChart({ stages, share = 1, className }: { stages: StageDurations; share?: number; className: string }) {
  const [t, format] = [useMessages(lineageMessages), useFormat()];
  const labelOf = (stage: LeadTimeStage) => `${t[stage]} ${format.duration(stages[stage])}`;
  return (
    <div
      role="img"
      aria-label={format.list(LeadTimeStage.options.map(labelOf))}
      className={cn('flex min-w-1 overflow-hidden', className)}
      style={{ width: `${share * 100}%` }}
    >
      {LeadTimeStage.options.map((stage, at) => (
        <span key={stage} title={labelOf(stage)} style={{ flexGrow: stages[stage], background: CHART_COLORS[at] }} />
      ))}
    </div>
  );
}

function LeadTimeSummary({ count, medianMs, mean, latest }: Output<'GET /lead-time'>) {
  const [t, format] = [useMessages(lineageMessages), useFormat()];
  if (!count) return <EmptyState icon={Timer} title={t.nothingLive} description={t.nothingLiveHint} />;
  // Averages, since medians of the stages add up to nothing.
  const total = Object.values(mean).reduce((sum, ms) => sum + ms) || 1;
  const longest = Math.max(1, ...latest.map(({ ms }) => ms));
  return (
    <>
      <Card className="gap-4">
        <Stat label={t.usualLead} value={format.duration(total)} hint={t.averageOf(count, format.duration(medianMs))} />
        <StageChart stages={mean} className="h-6 rounded-md" />
        <dl className="grid grid-cols-2 gap-4 sm:grid-cols-5">
          {LeadTimeStage.options.map((stage, at) => (
            <div key={stage}>
              <dt className="flex items-center gap-1.5 text-muted text-xs">
                <span className="size-2 shrink-0 rounded-full" style={{ background: CHART_COLORS[at] }} />
                {t[stage]}
              </dt>
              <dd className="font-medium tabular-nums">{mean[stage] ? format.duration(mean[stage]) : '—'}</dd>
              <dd className="text-faint text-xs">{t.shareOfTime(`${Math.round((100 * mean[stage]) / total)}%`)}</dd>
            </div>
          ))}
        </dl>
      </Card>
      <Card flush title={t.latestReleases}>
        <div className="py-2">
          {latest.map(({ id, number, prompt, ms, stages }) => (
            <Link
              key={id}
              prefetch={false}
              href={hrefTo('/releases', id)}
              className="grid grid-cols-[7rem_1fr_4.5rem] items-center gap-3 px-4 py-1.5 hover:bg-hover sm:grid-cols-[14rem_1fr_5rem]"
            >
              <span className="truncate">
                <span className="text-faint tabular-nums">#{number}</span> {prompt}
              </span>
              <StageChart stages={stages} share={ms / longest} className="h-2.5 rounded-sm" />
              <span className="text-right text-muted text-xs tabular-nums">{format.duration(ms)}</span>
            </Link>
          ))}
        </div>
      </Card>
    </>
  );
}

export function LeadTimeTab() {
  const t = useMessages(lineageMessages);
  const [{ prompt, environment, days }, setView] = useUrlState({ prompt: '', environment: 'production', days: '90' });
  const asked = { prompt: prompt || undefined, environment, days: Number(days) };
  const query = useRead('GET /lead-time', asked, { keepPrevious: true });
  const options = [30, 90, 365].map((count) => ({ value: String(count), label: t.lastDays(count) }));
  return (
    <>
      <Toolbar>
        <PromptFilter value={prompt} onValue={(prompt) => setView({ prompt })} />
        <EnvironmentFilter value={environment} onValue={(environment) => setView({ environment })} />
        <Select label={t.period} options={options} value={days} onValue={(days) => setView({ days })} />
      </Toolbar>
      <Loaded query={query}>{(data) => <LeadTimeSummary {...data} />}</Loaded>
    </>
  );
}
