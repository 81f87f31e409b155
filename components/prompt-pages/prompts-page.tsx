'use client';

import { MessageSquareText, Plus, Upload } from 'lucide-react';
import { useState } from 'react';
import { hrefTo, type Item, useList, useRead, useUrlState } from '../api';
import { useMessages } from '../i18n';
import { ObservedList, useObservedCount } from '../observed-pages/observed-list';
import { promptMessages } from '../prompts/messages';
import { NewPromptDialog } from '../prompts/new-prompt-dialog';
import { ServingBadges } from '../prompts/serving';
import { PRACTICE_MODEL } from '../prompts/starters';
import { ExtraSlot, useSlot } from '../slots';
import { Badge, Button, DataTable, EmptyState, PageLayout, SearchInput, Select, savedColumn, Toolbar } from '../ui';

function Identity({ id, name, description, tags }: Item<'GET /prompts'>) {
  return (
    <>
      <span className="flex items-center gap-2">
        <span className="truncate font-medium">{name || id}</span>
        {[...new Set(tags)].slice(0, 3).map((tag) => (
          <Badge key={tag} className="max-md:hidden">
            {tag}
          </Badge>
        ))}
      </span>
      <span className="block truncate text-faint text-xs">
        {[name && name !== id && id, description].filter(Boolean).join(' · ')}
      </span>
    </>
  );
}

export function PromptsPage() {
  const t = useMessages(promptMessages);
  const [filters, setFilters] = useUrlState({ q: '', tag: '' });
  const [isCreating, setCreating] = useState(false);
  const [isImporting, setImporting] = useState(false);
  const canImport = useSlot('PromptImportDialog').length > 0;
  const list = useList('GET /prompts', filters);
  const tags = useRead('GET /prompt-tags', {}).data?.items ?? [];
  const filtered = Boolean(filters.q || filters.tag);
  const isEmpty = list.items?.length === 0 && !filtered && !list.isPlaceholderData;
  // Somebody who came with an app starts from its prompts, and not from an empty table.
  const hasOnlyApps = useObservedCount() > 0 && isEmpty;
  const create = (
    <>
      {canImport && (
        <Button icon={Upload} permission="prompt:write" onClick={() => setImporting(true)}>
          {t.import}
        </Button>
      )}
      <Button variant="primary" icon={Plus} permission="prompt:write" onClick={() => setCreating(true)}>
        {t.newPrompt}
      </Button>
    </>
  );

  return (
    <PageLayout title={t.prompts} description={t.promptsHint} actions={(!isEmpty || hasOnlyApps) && create}>
      {!isEmpty && (
        <Toolbar>
          <SearchInput value={filters.q} onValue={(q) => setFilters({ q })} placeholder={t.searchPrompts} />
          {tags.length > 0 && (
            <Select
              label={t.tag}
              value={filters.tag}
              onValue={(tag) => setFilters({ tag })}
              none={t.allTags}
              options={tags.map(({ tag }) => ({ value: tag, label: tag }))}
            />
          )}
        </Toolbar>
      )}
      {!hasOnlyApps && (
        <DataTable
          label={t.prompts}
          query={list}
          href={({ id }) => hrefTo('/prompts', id)}
          filtered={filtered}
          empty={
            <EmptyState
              icon={MessageSquareText}
              title={t.noPrompts}
              actions={isEmpty && create}
              description={t.noPromptsHint}
            />
          }
          columns={[
            { header: t.name, cell: (prompt) => <Identity {...prompt} />, className: 'w-full max-w-0' },
            {
              header: t.status,
              cell: ({ serving }) => (
                <div className="flex flex-col items-start gap-1 whitespace-nowrap text-faint">
                  {serving.length ? <ServingBadges serving={serving} /> : t.notReleased}
                </div>
              ),
            },
            {
              header: t.model,
              cell: ({ model }) => (model === PRACTICE_MODEL ? t.practiceModel : model),
              from: 'lg',
              className: 'max-w-56 truncate text-muted',
            },
            savedColumn(t.edited),
          ]}
        />
      )}
      {!filtered && <ObservedList />}
      {isCreating && <NewPromptDialog onClose={() => setCreating(false)} />}
      {isImporting && <ExtraSlot of="PromptImportDialog" onClose={() => setImporting(false)} />}
    </PageLayout>
  );
}
