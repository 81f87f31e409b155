'use client';

import { Download } from 'lucide-react';
import { useApi } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, Menu, MenuItem, MenuLabel } from '@/components/ui';
import { messages } from './messages';

const FORMATS = [
  ['xlsx', 'Excel (.xlsx)'],
  ['csv', 'CSV'],
  ['jsonl', 'JSON Lines'],
] as const;

export function ExportMenu({ id, revision }: { id: string; revision: number }) {
  const t = useMessages(messages);
  const api = useApi();
  return (
    <Menu trigger={<Button icon={Download}>{t.export}</Button>}>
      <MenuLabel>{t.revision(revision)}</MenuLabel>
      {FORMATS.map(([format, name]) => (
        <MenuItem key={format} download={api.url('GET /corpora/{id}/export', { id, format, revision })}>
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}
