import { useMessages } from '@/components/i18n';
import { Badge } from '@/components/ui';
import type { Part } from '@/lib/domain/lineage/part';
import { lineageMessages } from './messages';

const TONE = { live: 'ok', behind: 'warn', archived: 'neutral', missing: 'danger' } as const;

export function PartStatusBadge({ status }: Pick<Part, 'status'>) {
  const t = useMessages(lineageMessages);
  return status && <Badge tone={TONE[status]}>{t[status]}</Badge>;
}
