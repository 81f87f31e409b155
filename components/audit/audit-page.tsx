'use client';

import { X } from 'lucide-react';
import { useState } from 'react';
import type { RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { hrefTo, type Item, useList, useRead, useUrlState } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { OWN_RATIOS_HREF, useRatios } from '../known-ratios/use-ratios';
import { DefinitionFacts } from '../ratio-definitions/definition-facts';
import { useSlot } from '../slots';
import {
  Avatar,
  Button,
  Card,
  Code,
  DataTable,
  Facts,
  LinkButton,
  PageLayout,
  PersonView,
  Section,
  Select,
  SideSheet,
  TextDiff,
  TextInput,
  Toolbar,
  timeColumn,
} from '../ui';
import { LogActions } from './log-actions';
import { auditMessages, auditTopicNames } from './messages';
import { auditSentence, splitSubject } from './sentences';

type Event = Item<'GET /audit'>;

const PAGES: [string, `/${string}`][] = [
  ['release', '/releases'],
  ['prompt', '/prompts'],
  ['corpus', '/corpora'],
  ['ratio', OWN_RATIOS_HREF],
];
/** These say what the ratio was then, whatever it is now. */
const HOLDS_DEFINITION = ['ratio.defined', 'ratio.changed', 'ratio.removed'];
/** The explanation is shown as the reason, in the reader's language. */
const asText = (value: unknown) => (value ? JSON.stringify({ ...value, explanation: undefined }, null, 2) : '');

/** Local midnight, so many days after the date in a date field. */
function startOf(date: string, daysLater = 0) {
  const midnight = new Date(`${date}T00:00`);
  return Number.isNaN(midnight.setDate(midnight.getDate() + daysLater)) ? undefined : midnight.toISOString();
}

function EventSheet({
  event,
  sentence,
  onFollow,
  onClose,
}: {
  event: Event;
  sentence: string;
  onFollow(): void;
  onClose(): void;
}) {
  const t = useMessages(auditMessages);
  const format = useFormat();
  const { kind, id } = splitSubject(event.subject);
  const list = new Map([...PAGES, ...useSlot('auditPages').flat()]).get(kind);
  const footer = (
    <>
      <Button onClick={onFollow}>{t.sameSubject}</Button>
      {list && <LinkButton href={hrefTo(list, id)}>{t.open}</LinkButton>}
    </>
  );
  return (
    <SideSheet title={t.entry(event.sequence)} description={sentence} footer={footer} onClose={onClose}>
      <Facts
        items={[
          [t.who, <PersonView key="who" name={event.actorName ?? 'Reins'} detail={event.keyId && t.withKey} />],
          [t.when, format.dateTime(event.at)],
          [t.reason, event.reason ?? '–'],
          [t.hash, <Code key="hash">{event.hash}</Code>],
        ]}
      />
      {HOLDS_DEFINITION.includes(event.action) &&
        (['before', 'after'] as const)
          .filter((side) => event[side])
          .map((side) => (
            <Card key={side} title={t[side]}>
              <DefinitionFacts settings={event[side] as RatioSettings} withName />
            </Card>
          ))}
      {Boolean(event.before || event.after) && (
        <Section title={t.details}>
          <TextDiff mono before={asText(event.before)} after={asText(event.after)} />
        </Section>
      )}
    </SideSheet>
  );
}

export function AuditPage() {
  const t = useMessages(auditMessages);
  const locale = useLocale();
  const [filters, setFilters] = useUrlState({ action: '', actorId: '', subject: '', from: '', to: '' });
  const query = { ...filters, from: startOf(filters.from), to: startOf(filters.to, 1) };
  const [open, setOpen] = useState<Event>();
  const events = useList('GET /audit', query);
  const members = useRead('GET /members', { limit: 1000 }).data?.items ?? [];
  const releases = useRead('GET /releases', { limit: 1000 }).data?.items ?? [];
  const byId = new Map(releases.map((release) => [release.id, release]));
  const ratioNames = useRatios().map(({ id, name }) => [`ratio:${id}`, name] as const);
  const names = new Map([...ratioNames, ...useSlot('useAuditNames').flatMap((read) => read())]);
  const sentenceOf = (event: Event) =>
    auditSentence(
      event,
      locale,
      byId.get(splitSubject(event.subject).id),
      HOLDS_DEFINITION.includes(event.action) ? undefined : names.get(event.subject),
    );
  const bind = (name: keyof typeof filters) => ({
    value: filters[name],
    onValue: (value: string) => setFilters({ [name]: value }),
  });
  return (
    <PageLayout title={t.title} description={t.intro} actions={<LogActions filters={query} />}>
      <Toolbar>
        <Select
          label={t.what}
          {...bind('action')}
          none={t.everything}
          options={Object.entries(auditTopicNames).map(([topic, name]) => ({
            value: `${topic}.`,
            label: name[locale],
          }))}
        />
        <Select
          label={t.who}
          {...bind('actorId')}
          none={t.everyone}
          options={members.map(({ id, name }) => ({ value: id, label: name }))}
        />
        <div className="flex items-center gap-2">
          <TextInput type="date" aria-label={t.from} className="w-40" {...bind('from')} />
          <span className="text-faint">–</span>
          <TextInput type="date" aria-label={t.to} className="w-40" {...bind('to')} />
        </div>
        {filters.subject && (
          <Button icon={X} onClick={() => setFilters({ subject: '' })}>
            {t.oneSubject}
          </Button>
        )}
      </Toolbar>
      <DataTable
        label={t.title}
        query={events}
        rowKey={({ sequence }) => sequence}
        filtered={Object.values(filters).some(Boolean)}
        onOpen={setOpen}
        columns={[
          {
            header: t.what,
            cell: (event) => (
              <span className="flex gap-2.5">
                <Avatar name={event.actorName ?? 'Reins'} className="mt-px" />
                <span className="wrap-anywhere">
                  {sentenceOf(event)}
                  <span className="line-clamp-2 text-muted text-xs">{event.reason}</span>
                </span>
              </span>
            ),
          },
          timeColumn(t.when, 'at', { align: 'right' }),
        ]}
      />
      {open && (
        <EventSheet
          event={open}
          sentence={sentenceOf(open)}
          onClose={() => setOpen(undefined)}
          onFollow={() => {
            setFilters({ action: '', actorId: '', subject: open.subject });
            setOpen(undefined);
          }}
        />
      )}
    </PageLayout>
  );
}
