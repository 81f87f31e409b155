import { Download } from 'lucide-react';
import { useApi } from '@/components/api';
import { corpusMessages } from '@/components/corpora/messages';
import { useLocale, useMessages } from '@/components/i18n';
import { Button, Menu, MenuItem, MenuLabel } from '@/components/ui';

const FORMATS = [
  ['xlsx', 'Excel (.xlsx)'],
  ['csv', 'CSV'],
  ['jsonl', 'JSON Lines'],
] as const;

export function ExportMenu({ id, revision, unsaved = 0 }: { id: string; revision: number; unsaved?: number }) {
  const t = useMessages(corpusMessages);
  const api = useApi();
  // A link is fetched in the browser's language, which need not be the panel's.
  const language = useLocale();
  return (
    <Menu trigger={<Button icon={Download}>{t.export}</Button>}>
      <MenuLabel>{t.revision(revision)}</MenuLabel>
      {unsaved > 0 && <p className="max-w-60 px-2 pb-1.5 text-warn text-xs">{t.draftNotExported(unsaved)}</p>}
      {FORMATS.map(([format, name]) => (
        <MenuItem key={format} download={api.url('GET /corpora/{id}/export', { id, format, revision, language })}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
