'use client';

import type { Part } from '@/lib/domain/lineage/part';
import { useMessages } from '../i18n';
import { Badge } from '../ui';
import { messages } from './messages';

const TONE = { live: 'ok', behind: 'warn', archived: 'neutral', missing: 'danger' } as const;

export function StatusBadge({ status }: Pick<Part, 'status'>) {
  const t = useMessages(messages);
  return status && <Badge tone={TONE[status]}>{t[status]}</Badge>;
}
