import { useEffect, useEffectEvent, useState } from 'react';
import { useMessages } from '@/components/i18n';
import { toast } from '@/components/ui';
import type { Shown } from '../grid/blocks';
import { follow } from '../grid/follow';
import { only } from '../grid/selection';
import { messages } from './messages';
import type { Editing } from './use-editing';

export const FIRST = only({ row: 0, column: 0 });

/** The selection stays on its rows when a colleague or another tab moves them. A person's own edits place it themselves. */
export function useSelection(shown: Shown, { revision, drafts: { arrivals } }: Editing) {
  const t = useMessages(messages);
  const [selection, select] = useState(FIRST);
  const [last, setLast] = useState({ shown, revision, arrivals });
  const [losses, setLosses] = useState(0);
  if (last.shown !== shown || last.revision !== revision || last.arrivals !== arrivals) {
    setLast({ shown, revision, arrivals });
    if (last.revision?.share === 1 && (last.revision !== revision || last.arrivals !== arrivals)) {
      const { next, isLost } = follow(selection, last.shown, shown);
      select(next);
      if (isLost) setLosses(losses + 1);
    }
  }
  const tell = useEffectEvent(() => toast(t.selectionGone));
  useEffect(() => {
    if (losses) tell();
  }, [losses]);
  return [selection, select] as const;
}
