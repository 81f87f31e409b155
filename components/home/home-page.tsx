'use client';

import { CircleCheck } from 'lucide-react';
import Link from 'next/link';
import { useMe, useRead } from '../api';
import { useMessages } from '../i18n';
import { ObservedList } from '../observed-pages/observed-list';
import { useSetupGaps } from '../providers/use-setup-gaps';
import { useSlot } from '../slots';
import { Loaded, PageLayout, Section } from '../ui';
import { TaskList } from '../ui/task-list';
import { FirstSteps } from './first-steps';
import { homeMessages } from './messages';
import { SetupGapList } from './setup-gaps';
import { TrafficSection } from './traffic';
import { UnreadableKeys, useUnreadableKeys } from './unreadable-keys';
import { useTasks } from './use-tasks';

const YEAR_IN_MINUTES = 365 * 1440;

export function HomePage() {
  const t = useMessages(homeMessages);
  const { name } = useMe();
  const { releases, mine, underWay, unreleased } = useTasks();
  const warnings = useSlot('useHomeWarnings').flatMap((read) => read());
  const gaps = useSetupGaps();
  const keys = useUnreadableKeys();
  const hasNoWarnings = warnings.length + gaps.length + keys.length === 0;
  const served = useRead('GET /ratios', { minutes: YEAR_IN_MINUTES });
  return (
    <PageLayout title={t.home} description={t.greeting(name)}>
      <Loaded query={served}>
        {({ items: { length: hasServed } }) => (
          <div className="mt-1 flex flex-col gap-8">
            {keys.length > 0 && <UnreadableKeys keys={keys} />}
            {gaps.length > 0 && <SetupGapList gaps={gaps} />}
            {warnings.map(({ title, tasks, all }) => (
              <Section
                key={title}
                title={title}
                actions={
                  <Link href={all.href} prefetch={false} className="link">
                    {all.label}
                  </Link>
                }
              >
                <TaskList tasks={tasks} />
              </Section>
            ))}
            {((hasServed > 0 && hasNoWarnings) || mine.length > 0) && (
              <Section title={t.needsMe}>
                <Loaded query={releases}>
                  {() =>
                    mine.length > 0 ? (
                      <TaskList tasks={mine} />
                    ) : (
                      <p className="flex items-center gap-2.5 rounded-lg border px-4 py-4 text-muted">
                        <CircleCheck className="text-ok" />
                        {t.allClear}
                      </p>
                    )
                  }
                </Loaded>
              </Section>
            )}
            {!hasServed && <FirstSteps />}
            {underWay.length > 0 && (
              <Section title={t.underWay}>
                <TaskList tasks={underWay} />
              </Section>
            )}
            {hasServed > 0 && unreleased.length > 0 && (
              <Section title={t.notLive}>
                <TaskList tasks={unreleased} />
              </Section>
            )}
            {served.data?.items.some(({ bundle }) => bundle) && <TrafficSection />}
            {hasServed > 0 && <ObservedList most={5} />}
          </div>
        )}
      </Loaded>
    </PageLayout>
  );
}
