import { Rocket } from 'lucide-react';
import { hrefTo } from '@/components/api';
import { useMessages } from '@/components/i18n';
import type { PromptOutput } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { RevisionDiff } from '@/components/prompts/prompt-diff';
import { ServingBadges, useServingEnvironment } from '@/components/prompts/serving';
import { RatioCharts } from '@/components/ratios/ratio-charts';
import { Card, DataTable, EmptyCard, Segmented } from '@/components/ui';

export function LiveTab({ saved }: { saved: PromptOutput }) {
  const t = useMessages(promptMessages);
  const environment = useServingEnvironment(saved.serving);
  const live = saved.serving.find((served) => served.environment === environment.value && served.state === 'live');
  if (!environment.value) {
    return <EmptyCard icon={Rocket} title={t.nothingLive} description={t.nothingLiveHint} />;
  }
  return (
    <>
      <DataTable
        label={t.liveTab}
        rows={saved.serving}
        rowKey={({ release }) => release}
        href={({ release }) => hrefTo('/releases', release)}
        columns={[
          { header: t.environment, cell: (served) => <ServingBadges serving={[served]} /> },
          { header: t.serving, cell: ({ revision }) => t.revision(revision) },
        ]}
      />
      {environment.options.length > 1 && <Segmented label={t.environment} {...environment} />}
      {live && live.revision !== saved.revision && (
        <Card title={t.sinceLive}>
          <RevisionDiff id={saved.id} from={live.revision} to={saved.revision} />
        </Card>
      )}
      <RatioCharts prompt={saved.id} environment={environment.value} />
    </>
  );
}
