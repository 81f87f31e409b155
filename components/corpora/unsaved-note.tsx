import { useMessages } from '@/components/i18n';
import { Callout } from '@/components/ui';
import { corpusMessages } from './messages';

/** For a step that changes the saved rows while there is a draft. */
export function UnsavedNote({ rows }: { rows: number }) {
  const t = useMessages(corpusMessages);
  return rows > 0 && <Callout tone="warn">{t.draftStays(rows)}</Callout>;
}
