import { CircleCheck } from 'lucide-react';
import { type Output, useRead } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { ownRatioHref } from '@/components/known-ratios/use-ratios';
import { PromptName } from '@/components/observed/prompt-name';
import { Badge, DataTable, EmptyCard, LinkButton, Loaded, Section } from '@/components/ui';
import { alertMessages } from './messages';

type Ratios = Output<'GET /reports/health'>['ratios'];

export function OwnRatios({ ratios }: { ratios: Ratios }) {
  const [t, format] = [useMessages(alertMessages), useFormat()];
  const share = ({ count, total }: Ratios[number]['now']) => (total ? format.percent(count / total) : '–');
  return (
    <Section title={t.ownRatios} description={t.ownRatiosHint}>
      <DataTable
        label={t.ownRatios}
        rows={ratios}
        href={({ id }) => ownRatioHref(id)}
        columns={[
          {
            header: t.ownRatio,
            className: 'w-full max-w-0',
            cell: ({ name, verdict }) => (
              <span className="flex flex-wrap items-center gap-x-2 py-1">
                <span className="wrap-anywhere whitespace-normal font-medium">{name}</span>
                {verdict !== 'unclear' && <Badge tone={verdict === 'worse' ? 'danger' : 'ok'}>{t[verdict]}</Badge>}
              </span>
            ),
          },
          { header: t.weekBefore, align: 'right', className: 'text-muted', cell: ({ before }) => share(before) },
          { header: t.thisWeek, align: 'right', className: 'font-medium', cell: ({ now }) => share(now) },
          { header: t.samples, align: 'right', from: 'sm', cell: ({ now }) => format.number(now.total) },
        ]}
      />
    </Section>
  );
}

/** Read apart from the report, since it takes some seconds. */
export function WeekChanges({ week }: { week: string }) {
  const [t, locale] = [useMessages(alertMessages), useLocale()];
  const changes = useRead('GET /reports/health/changes', { week });
  return (
    <Section title={t.whatChanged} description={changes.isPending ? t.comparing : t.whatChangedHint}>
      <Loaded query={changes}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyCard icon={CircleCheck} title={t.noChanges} description={t.noChangesHint} />
          ) : (
            <ul className="divide-y rounded-lg border">
              {items.map(({ prompt, environment, sentences, link }) => (
                <li key={link} className="flex break-inside-avoid flex-wrap items-start gap-3 p-4">
                  <div className="min-w-0 flex-1 basis-56">
                    <p className="truncate font-medium">
                      <PromptName plain id={prompt} />
                    </p>
                    <p className="text-faint text-xs">{environmentName(environment, locale)}</p>
                    <ul className="mt-2 list-disc pl-4 text-muted">
                      {sentences.map((sentence) => (
                        <li key={sentence}>{sentence}</li>
                      ))}
                    </ul>
                  </div>
                  <LinkButton href={link} size="sm" className="print:hidden">
                    {t.seeReplies}
                  </LinkButton>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
