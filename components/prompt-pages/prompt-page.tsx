'use client';

import { FlaskConical } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { hrefTo, useRead, useRouteId, useUrlState } from '../api';
import { useLocale, useMessages } from '../i18n';
import { SwitchNote } from '../observed/switch-note';
import { type PromptOutput, usePromptDraft } from '../prompts/draft';
import { promptMessages } from '../prompts/messages';
import { ServingBadges } from '../prompts/serving';
import { NotYetLive } from '../releases/not-yet-live';
import { ReleaseButton } from '../releases/release-button';
import { byOrder, ExtraSlot, useSlot } from '../slots';
import { Button, Callout, LinkButton, Loaded, PageLayout, RelativeTime, Tabs } from '../ui';
import { useShortcut } from '../ui/use-shortcut';
import { PromptEditor } from './editor';
import { PromptHistory } from './history';
import { LiveTab } from './live-tab';

import { OwnersButton } from './owners';
import { PromptMenu } from './prompt-menu';
import { SaveDialog } from './save-dialog';

const COLLEAGUES_EVERY_MS = 15_000;

function Byline({ id, name, revision, author, updatedAt, usedBy }: PromptOutput) {
  const t = useMessages(promptMessages);
  return (
    <>
      {name && name !== id && `${id} · `}
      {t.revision(revision)} · {author} · <RelativeTime at={updatedAt} />
      {usedBy.length > 0 && ` · ${t.usedBy}`}
      {usedBy.map((user) => (
        <Link key={user} prefetch={false} href={hrefTo('/prompts', user)} className="link ml-1.5">
          {user}
        </Link>
      ))}
    </>
  );
}

function Prompt({ saved }: { saved: PromptOutput }) {
  const [t, locale] = [useMessages(promptMessages), useLocale()];
  const [{ tab }, setView] = useUrlState({ tab: 'edit' });
  const draft = usePromptDraft(saved);
  const [isSaving, setSaving] = useState(false);
  const save = () => setSaving(draft.isChanged);
  const close = () => setSaving(false);
  useShortcut('s', save);
  const editing = { value: 'edit', label: t.edit, content: <PromptEditor draft={draft} onSave={save} /> };
  const tabs = [
    editing,
    { value: 'history', label: t.history, count: saved.revision, content: <PromptHistory saved={saved} /> },
    { value: 'live', label: t.liveTab, content: <LiveTab saved={saved} /> },
    ...useSlot('promptTabs')
      .flat()
      .sort(byOrder)
      .map(({ value, label, Content }) => ({ value, label: label[locale], content: <Content saved={saved} /> })),
  ];
  const shown = tabs.find(({ value }) => value === tab) ?? editing;

  return (
    <PageLayout
      wide
      title={saved.name || saved.id}
      back={{ href: '/prompts', label: t.prompts }}
      description={<Byline {...saved} />}
      badges={<ServingBadges serving={saved.serving} />}
      actions={
        <>
          <OwnersButton prompt={saved.id} />
          <LinkButton icon={FlaskConical} href={`/playground?prompt=${encodeURIComponent(saved.id)}`}>
            {t.playground}
          </LinkButton>
          {!draft.isChanged && <ReleaseButton prompt={saved.id} />}
          {draft.isChanged && tab !== 'edit' && (
            <Button variant="primary" permission="prompt:write" onClick={save}>
              {t.save}
            </Button>
          )}
          <PromptMenu saved={saved} draft={draft} />
        </>
      }
    >
      <ExtraSlot of="PromptBanner" prompt={saved.id} />
      <NotYetLive prompt={saved.id} />
      {saved.serving.length > 0 && <SwitchNote prompt={saved.id} />}
      {draft.isStale && (
        <Callout
          tone="warn"
          title={t.movedOn(saved.author, saved.revision)}
          action={<Button onClick={save}>{t.merge}</Button>}
        >
          {t.movedOnHint}
        </Callout>
      )}
      <Tabs value={shown.value} onValue={(next) => setView({ tab: next })} tabs={tabs}>
        {shown.content}
      </Tabs>
      {isSaving && <SaveDialog saved={saved} draft={draft} onClose={close} />}
    </PageLayout>
  );
}

export function PromptPage() {
  const [t, id] = [useMessages(promptMessages), useRouteId()];
  const prompt = useRead('GET /prompts/{id}', { id }, { everyMs: COLLEAGUES_EVERY_MS });
  if (prompt.data) return <Prompt key={id} saved={prompt.data} />;
  return (
    <PageLayout wide title={id} back={{ href: '/prompts', label: t.prompts }}>
      <Loaded query={prompt} />
    </PageLayout>
  );
}
