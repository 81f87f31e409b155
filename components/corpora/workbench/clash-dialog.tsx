'use client';

import { useState } from 'react';
import { common, useMessages } from '@/components/i18n';
import { Button, cn, FormDialog, Toolbar } from '@/components/ui';
import type { Clash } from '@/lib/domain/corpus/edits';
import { CellChanges } from '../change-list';
import { messages } from './messages';

const SIDES = ['theirs', 'yours'] as const;
type Side = (typeof SIDES)[number];
const AT_ONCE = 30;

type Props = { clashes: Clash[]; onSettle(yours: Clash[]): void; onClose(): void };

export function ClashDialog({ clashes, onSettle, onClose }: Props) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const [chosen, setChosen] = useState(new Map<string, Side>());
  const [shown, setShown] = useState(AT_ONCE);
  const chooseAll = (side: Side) => setChosen(new Map(clashes.map(({ _id }) => [_id, side])));
  return (
    <FormDialog
      size="xl"
      title={t.clashTitle(clashes.length)}
      description={t.clashHint}
      action={c.save}
      disabled={chosen.size < clashes.length}
      onSubmit={() => onSettle(clashes.filter(({ _id }) => chosen.get(_id) === 'yours'))}
      onClose={onClose}
    >
      {clashes.length > 1 && (
        <Toolbar>
          <Button onClick={() => chooseAll('theirs')}>{t.allTheirs}</Button>
          <Button onClick={() => chooseAll('yours')}>{t.allYours}</Button>
        </Toolbar>
      )}
      {clashes.slice(0, shown).map((clash) => (
        <div key={clash._id} className="grid gap-2 md:grid-cols-2">
          {SIDES.map((side) => (
            <label
              key={side}
              className={cn(
                'flex min-w-0 cursor-pointer flex-col gap-2 rounded-lg border p-3',
                chosen.get(clash._id) === side
                  ? 'border-accent ring-1 ring-accent'
                  : 'border-line-strong hover:bg-subtle',
              )}
            >
              <span className="flex items-center gap-2 font-medium">
                <input
                  type="radio"
                  name={clash._id}
                  aria-label={t[side]}
                  className="accent-accent"
                  checked={chosen.get(clash._id) === side}
                  onChange={() => setChosen(new Map(chosen).set(clash._id, side))}
                />
                {t[side]}
                {!clash[side] && <span className="font-normal text-danger">{t.rowDeleted}</span>}
              </span>
              <CellChanges before={clash.base} after={clash[side]} />
            </label>
          ))}
        </div>
      ))}
      {shown < clashes.length && <Button onClick={() => setShown(shown + AT_ONCE)}>{c.loadMore}</Button>}
    </FormDialog>
  );
}
