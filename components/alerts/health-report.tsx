'use client';

import { CalendarOff, CircleCheck } from 'lucide-react';
import { useRead } from '../api';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import { Card, EmptyState, LinkButton, Loaded, Section, Select, Stat, Toolbar } from '../ui';
import { messages } from './messages';

const WEEKS = 9;

export function HealthReport({ week, onWeek }: { week: string; onWeek(week: string): void }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const format = useFormat();
  const report = useRead('GET /reports/health', { week: Number(week) }, { keepPrevious: true });
  const weeks = Array.from({ length: WEEKS }, (_, ago) => ({ value: String(ago), label: t.week(ago) }));
  return (
    <Loaded query={report}>
      {({ from, to, prompts, turns, alerts, items }) => (
        <div className="flex flex-col gap-5">
          <Toolbar>
            <Select label={t.period} value={week} onValue={onWeek} options={weeks} />
            <span className="text-muted">
              {format.date(from)} – {format.date(to)}
            </span>
          </Toolbar>
          <Card>
            <div className="grid grid-cols-3 gap-4">
              <Stat label={t.prompts} value={format.number(prompts)} />
              <Stat label={t.turns} value={format.compact(turns)} />
              <Stat label={t.alerts} value={format.number(alerts)} />
            </div>
          </Card>
          <Section title={t.mostInNeed} description={t.reportHint}>
            {items.length === 0 ? (
              <Card>
                <EmptyState icon={turns ? CircleCheck : CalendarOff} title={turns ? t.healthy : t.noTraffic} />
              </Card>
            ) : (
              <ol className="divide-y rounded-lg border">
                {items.map(({ prompt, environment, turns, reasons, owners, link }, at) => (
                  <li key={link} className="flex flex-wrap items-start gap-3 p-4">
                    <span className="grid size-8 place-items-center rounded-lg bg-warn-soft font-semibold text-warn">
                      {at + 1}
                    </span>
                    <div className="min-w-0 flex-1 basis-56">
                      <p className="truncate font-medium">{prompt}</p>
                      <p className="text-faint text-xs">
                        {[
                          environmentName(environment, locale),
                          t.turnCount(format.compact(turns)),
                          ...owners.map(({ name }) => name),
                        ].join(' · ')}
                      </p>
                      <ul className="mt-2 list-disc pl-4 text-muted">
                        {reasons.map((reason) => (
                          <li key={reason}>{reason}</li>
                        ))}
                      </ul>
                    </div>
                    <LinkButton href={link} size="sm" className="max-sm:ml-11">
                      {t.findCause}
                    </LinkButton>
                  </li>
                ))}
              </ol>
            )}
          </Section>
        </div>
      )}
    </Loaded>
  );
}
