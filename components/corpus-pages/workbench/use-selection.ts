import { useEffect, useEffectEvent, useState } from 'react';
import { useMessages } from '@/components/i18n';
import { toast } from '@/components/ui';
import type { ShownRows } from '../grid/blocks';
import { followSelection } from '../grid/follow';
import { selectCell } from '../grid/selection';
import { workbenchMessages } from './messages';
import type { CorpusEditing } from './use-editing';

export const FIRST_CELL = selectCell({ row: 0, column: 0 });

/** The selection stays on its rows when a colleague or another tab moves them. A person's own edits place it themselves. */
export function useSelection(shown: ShownRows, { revision, drafts: { arrivals } }: CorpusEditing) {
  const t = useMessages(workbenchMessages);
  const [selection, select] = useState(FIRST_CELL);
  const [last, setLast] = useState({ shown, revision, arrivals });
  const [losses, setLosses] = useState(0);
  if (last.shown !== shown || last.revision !== revision || last.arrivals !== arrivals) {
    setLast({ shown, revision, arrivals });
    if (last.revision?.share === 1 && (last.revision !== revision || last.arrivals !== arrivals)) {
      const { next, isLost } = followSelection(selection, last.shown, shown);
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
