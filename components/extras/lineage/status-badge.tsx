import { useMessages } from '@/components/i18n';
import { Badge } from '@/components/ui';
import type { LineageNode } from '@/lib/domain/lineage/node';
import { lineageMessages } from './messages';

const TONE = { live: 'ok', behind: 'warn', archived: 'neutral', missing: 'danger' } as const;

export function PartStatusBadge({ status }: Pick<LineageNode, 'status'>) {
  const t = useMessages(lineageMessages);
  return status && <Badge tone={TONE[status]}>{t[status]}</Badge>;
}
