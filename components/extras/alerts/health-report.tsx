import { CalendarOff, CircleCheck, Printer } from 'lucide-react';
import { useRead } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { PromptName } from '@/components/observed/prompt-name';
import {
  Button,
  Card,
  EmptyCard,
  LinkButton,
  Loaded,
  Section,
  Select,
  Stat,
  Toolbar,
  usePrintColours,
} from '@/components/ui';
import { lastWeekEnd, weekNamed } from '@/lib/domain/alerts/health';
import { WEEK_MS } from '@/lib/domain/time';
import { alertMessages } from './messages';
import { OwnRatios, WeekChanges } from './week-sections';

const WEEKS = 9;

export function HealthReport({ week, onWeek }: { week: string; onWeek(week: string): void }) {
  const t = useMessages(alertMessages);
  const locale = useLocale();
  const format = useFormat();
  const report = useRead('GET /reports/health', { week }, { keepPrevious: true });
  usePrintColours();
  const nameOf = (ago: number) => (ago ? weekNamed(lastWeekEnd(Date.now()) - ago * WEEK_MS) : '0');
  const weeks = Array.from({ length: WEEKS }, (_, ago) => ({ value: nameOf(ago), label: t.week(ago) }));
  const chosen = /^\d{1,3}$/.test(week) ? nameOf(Number(week)) : week;
  if (!weeks.some(({ value }) => value === chosen)) weeks.push({ value: chosen, label: t.weekOf(chosen) });
  return (
    <Loaded query={report}>
      {({ from, to, prompts, turns, alerts, withoutStaging, items, ratios }) => (
        <div data-sheet className="flex flex-col gap-5">
          <h1 className="-mb-4 hidden font-semibold text-xl print:block">{t.report}</h1>
          <Toolbar>
            <span className="print:hidden">
              <Select label={t.period} value={chosen} onValue={onWeek} options={weeks} />
            </span>
            <span className="text-muted">
              {format.date(from)} – {format.date(to)}
              {withoutStaging && ` · ${t.withoutStaging}`}
            </span>
            <Button icon={Printer} className="ml-auto print:hidden" onClick={() => print()}>
              {t.print}
            </Button>
          </Toolbar>
          <Card>
            <div className="grid grid-cols-3 gap-4">
              <Stat label={t.prompts} value={format.number(prompts)} />
              <Stat label={t.turns} value={format.number(turns)} />
              <Stat label={t.alerts} value={format.number(alerts)} />
            </div>
          </Card>
          <Section title={t.mostInNeed} description={t.reportHint}>
            {items.length === 0 ? (
              <EmptyCard icon={turns ? CircleCheck : CalendarOff} title={turns ? t.healthy : t.noTraffic} />
            ) : (
              <ol className="divide-y rounded-lg border">
                {items.map(({ prompt, environment, turns, reasons, owners, link }, at) => (
                  <li key={link} className="flex break-inside-avoid flex-wrap items-start gap-3 p-4">
                    <span className="grid size-8 place-items-center rounded-lg bg-warn-soft font-semibold text-warn">
                      {at + 1}
                    </span>
                    <div className="min-w-0 flex-1 basis-56">
                      <p className="truncate font-medium">
                        <PromptName plain id={prompt} />
                      </p>
                      <p className="text-faint text-xs">
                        {[
                          environmentName(environment, locale),
                          t.turnCount(format.number(turns)),
                          ...owners.map(({ name }) => name),
                        ].join(' · ')}
                      </p>
                      <ul className="mt-2 list-disc pl-4 text-muted">
                        {reasons.map((reason) => (
                          <li key={reason}>{reason}</li>
                        ))}
                      </ul>
                    </div>
                    <LinkButton href={link} size="sm" className="max-sm:ml-11 print:hidden">
                      {t.findCause}
                    </LinkButton>
                  </li>
                ))}
              </ol>
            )}
          </Section>
          {ratios.length > 0 && <OwnRatios ratios={ratios} />}
          {turns > 0 && <WeekChanges week={week} />}
        </div>
      )}
    </Loaded>
  );
}
