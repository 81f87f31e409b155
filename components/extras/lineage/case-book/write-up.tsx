import { useState } from 'react';
import { hrefTo, type Item, useBase, useRead, useWrite } from '@/components/api';
import { useFormat, useLocale, useMessages } from '@/components/i18n';
import { Button, LinkButton, Loaded, RemoveDialog, Section, SideSheet } from '@/components/ui';
import { LAYERS } from '@/lib/domain/triage/triage';
import { caseBookMessages, WRITE_UP_PARTS } from './messages';
import { WriteUpForm, writeUpFields } from './write-up-dialog';

function Edit({ entry, onClose }: { entry: Item<'GET /write-ups'>; onClose(): void }) {
  const [t, locale] = [useMessages(caseBookMessages), useLocale()];
  const base = useBase(writeUpFields(entry));
  const change = useWrite('PATCH /write-ups/{id}', {
    quiet: true,
    labels: t,
    prose: [...WRITE_UP_PARTS],
    show: (value) => LAYERS[value as keyof typeof LAYERS]?.name?.[locale],
    onSuccess: onClose,
  });
  return (
    <WriteUpForm
      title={t.editWriteUp}
      first={entry}
      write={change}
      onSave={(fields) => change.mutate({ ...fields, id: entry.id, base })}
      onClose={onClose}
    />
  );
}

export function WriteUpSheet({ id, onClose }: { id: string; onClose(): void }) {
  const [t, format, locale] = [useMessages(caseBookMessages), useFormat(), useLocale()];
  const [doing, setDoing] = useState<'edit' | 'remove'>();
  const query = useRead('GET /write-ups/{id}', { id });
  const [entry, stop] = [query.data, () => setDoing(undefined)];
  const facts = entry && [
    entry.prompt,
    entry.layer && LAYERS[entry.layer].name[locale],
    entry.author,
    format.date(entry.createdAt),
  ];
  const footer = entry && (
    <>
      <Button variant="ghost" permission="release:comment" className="mr-auto" onClick={() => setDoing('remove')}>
        {t.remove}
      </Button>
      {entry.releaseId && <LinkButton href={hrefTo('/releases', entry.releaseId)}>{t.seeRelease}</LinkButton>}
      <Button permission="release:comment" onClick={() => setDoing('edit')}>
        {t.edit}
      </Button>
    </>
  );
  return (
    <SideSheet
      size="lg"
      title={entry?.title ?? t.loading}
      description={facts?.filter(Boolean).join(' · ')}
      footer={footer}
      onClose={onClose}
    >
      <Loaded query={query}>
        {(found) =>
          WRITE_UP_PARTS.filter((part) => found[part]).map((part) => (
            <Section key={part} title={t[part]} className="gap-1">
              <p className="wrap-anywhere whitespace-pre-wrap">{found[part]}</p>
            </Section>
          ))
        }
      </Loaded>
      {entry && doing === 'edit' && <Edit entry={entry} onClose={stop} />}
      {doing === 'remove' && (
        <RemoveDialog
          route="DELETE /write-ups/{id}"
          input={{ id }}
          title={t.removeTitle}
          description={t.removeHint}
          onDone={onClose}
          onClose={stop}
        />
      )}
    </SideSheet>
  );
}
