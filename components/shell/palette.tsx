import { Command } from 'cmdk';
import { BookOpen, FileText, type LucideIcon, Search, Settings } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { Wording } from '@/lib/domain/wording';
import { hrefTo, useRead } from '../api';
import { useLocale, useMessages } from '../i18n';
import { usePrompts } from '../prompts/prompt-select';
import { OVERLAY } from '../ui/dialog';
import { useLeavePage } from '../ui/unsaved';
import { shellMessages } from './messages';
import { useSettingsEntries, useSidebarGroups } from './navigation';

type Entry = { href: string; icon: LucideIcon; name: Wording };

const entry = (href: string, icon: LucideIcon, name: string): Entry => ({ href, icon, name: { en: name, zh: name } });

const contains = (_: string, search: string, keywords: string[] = []) =>
  Number(keywords.join(' ').toLowerCase().includes(search.trim().toLowerCase()));

export function Palette({ onClose }: { onClose(): void }) {
  const t = useMessages(shellMessages);
  const locale = useLocale();
  const leavePage = useLeavePage();
  const router = useRouter();
  const prompts = usePrompts() ?? [];
  const corpora = useRead('GET /corpora', { limit: 1000 }).data?.items ?? [];
  const groups: [string, Entry[]][] = [
    [t.pages, useSidebarGroups().flat()],
    [t.prompts, prompts.map(({ id, name }) => entry(hrefTo('/prompts', id), FileText, name ?? id))],
    [t.corpora, corpora.map(({ id }) => entry(hrefTo('/corpora', id), BookOpen, id))],
    [t.settings, useSettingsEntries().map((page) => ({ ...page, icon: Settings }))],
  ];
  return (
    <Command.Dialog
      open
      loop
      vimBindings={false}
      onOpenChange={onClose}
      label={t.search}
      filter={contains}
      overlayClassName={OVERLAY}
      contentClassName="fixed inset-x-3 top-[14dvh] z-40 mx-auto max-w-xl animate-appear overflow-hidden rounded-xl border bg-raised shadow-float"
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="text-faint" />
        <Command.Input
          placeholder={t.searchFor}
          className="h-12 min-w-0 flex-1 text-[16px] outline-none placeholder:text-faint"
        />
      </div>
      <Command.List className="max-h-[min(24rem,60dvh)] overflow-y-auto p-1.5">
        <Command.Empty className="py-8 text-center text-muted">{t.nothingMatches}</Command.Empty>
        {groups
          .filter(([, entries]) => entries.length > 0)
          .map(([heading, entries]) => (
            <Command.Group key={heading} heading={<p className="px-2.5 pt-2 pb-1 text-faint text-xs">{heading}</p>}>
              {entries.map(({ href, icon: Icon, name }) => (
                <Command.Item
                  key={href}
                  value={href}
                  keywords={[name.en, name.zh, decodeURIComponent(href)]}
                  onSelect={() => {
                    onClose();
                    leavePage(() => router.push(href));
                  }}
                  className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 aria-selected:bg-hover"
                >
                  <Icon className="text-muted" />
                  <span className="truncate">{name[locale]}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
      </Command.List>
    </Command.Dialog>
  );
}
