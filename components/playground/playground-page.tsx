'use client';

import { FlaskConical, Pencil, Plus } from 'lucide-react';
import { useState } from 'react';
import { hrefTo, useRead, useUrlState } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { promptMessages } from '@/components/prompts/messages';
import { NewPromptDialog } from '@/components/prompts/new-prompt-dialog';
import { PromptSelect, usePrompts } from '@/components/prompts/prompt-select';
import { Button, EmptyCard, LinkButton, Loaded, PageLayout } from '@/components/ui';
import { playgroundMessages } from './messages';
import { SideBySide } from './side-by-side';

export function PlaygroundPage() {
  const [t, p] = [useMessages(playgroundMessages), useMessages(promptMessages)];
  const prompts = usePrompts();
  const [view, setView] = useUrlState({ prompt: '' });
  const [isCreating, setCreating] = useState(false);
  const id = view.prompt || prompts?.toSorted((a, b) => b.updatedAt.localeCompare(a.updatedAt))[0]?.id;
  const saved = useRead('GET /prompts/{id}', { id: id ?? '' }, { enabled: Boolean(id) });
  const actions = id && (
    <>
      <PromptSelect label={t.prompt} value={id} onValue={(prompt) => setView({ prompt })} />
      <LinkButton icon={Pencil} href={hrefTo('/prompts', id)}>
        {t.editPrompt}
      </LinkButton>
    </>
  );
  const create = (
    <Button variant="primary" icon={Plus} permission="prompt:write" onClick={() => setCreating(true)}>
      {p.newPrompt}
    </Button>
  );
  return (
    <PageLayout wide title={t.playground} description={t.playgroundHint} actions={actions}>
      {prompts && !id ? (
        <EmptyCard icon={FlaskConical} title={t.noPrompts} actions={create} description={t.noPromptsHint} />
      ) : (
        <Loaded query={saved}>{(prompt) => <SideBySide key={prompt.id} saved={prompt} />}</Loaded>
      )}
      {isCreating && <NewPromptDialog onClose={() => setCreating(false)} />}
    </PageLayout>
  );
}
