import { useState } from 'react';
import { useMessages } from '@/components/i18n';
import { Button, cn, FormDialog, Toolbar } from '@/components/ui';
import type { Clash } from '@/lib/domain/corpus/edits';
import { sameCells } from '@/lib/domain/corpus/row';
import { CellChanges } from './change-list';
import { corpusMessages } from './messages';

const SIDES = ['yours', 'theirs'] as const;
type Side = (typeof SIDES)[number];
const AT_ONCE = 30;

/** A choice is about the two rows that were shown, and lapses if either changes. */
const keyOf = ({ _id, theirs, yours }: Clash) => JSON.stringify([_id, theirs, yours]);

/** Whether only the person's own earlier import is at stake. */
export const isTakeBack = ({ base, theirs }: Clash) => sameCells(base, theirs);
/** In a take-back their side has not changed, so it is shown against the file. */
const beforeOf = (clash: Clash, side: Side) => (side === 'theirs' && isTakeBack(clash) ? clash.yours : clash.base);

type Choosing = ReturnType<typeof useChoosing>;

/** `count` may be above the clashes at hand. The others can then only be decided all at once. */
export function useChoosing(clashes: Clash[], count = clashes.length) {
  const [chosen, setChosen] = useState(new Map<string, Side>());
  const [all, setAll] = useState<Side>();
  const sideOf = (clash: Clash) => chosen.get(keyOf(clash));
  return {
    clashes,
    count,
    all,
    sideOf,
    isDone: clashes.every(sideOf) && (count === clashes.length || !!all),
    choose: (clash: Clash, side: Side) => setChosen(new Map(chosen).set(keyOf(clash), side)),
    chooseAll(side: Side) {
      setAll(side);
      setChosen(new Map(clashes.map((clash) => [keyOf(clash), side])));
    },
  };
}

/** Both sides of each clash, to choose from. */
export function ClashChoices({ choosing }: { choosing: Choosing }) {
  const t = useMessages(corpusMessages);
  const { clashes, count, sideOf, choose, chooseAll } = choosing;
  const [shown, setShown] = useState(AT_ONCE);
  return (
    <>
      {count > 1 && (
        <Toolbar>
          <Button onClick={() => chooseAll('yours')}>{t.allYours}</Button>
          <Button onClick={() => chooseAll('theirs')}>{t.allTheirs}</Button>
        </Toolbar>
      )}
      {clashes.slice(0, shown).map((clash) => (
        <div key={clash._id} className="grid gap-2 md:grid-cols-2">
          {SIDES.map((side) => (
            <label
              key={side}
              className={cn(
                'flex min-w-0 cursor-pointer flex-col gap-2 rounded-lg border p-3',
                sideOf(clash) === side ? 'border-accent ring-1 ring-accent' : 'border-line-strong hover:bg-subtle',
              )}
            >
              <span className="flex items-center gap-2 font-medium">
                <input
                  type="radio"
                  name={clash._id}
                  aria-label={t[side]}
                  className="accent-accent"
                  checked={sideOf(clash) === side}
                  onChange={() => choose(clash, side)}
                />
                {t[side]}
                {!clash[side] && (
                  <span className="font-normal text-danger">{clash.base ? t.rowDeleted : t.rowAbsent}</span>
                )}
              </span>
              {(clash.base || clash[side]) && <CellChanges before={beforeOf(clash, side)} after={clash[side]} />}
            </label>
          ))}
        </div>
      ))}
      {shown < clashes.length ? (
        <Button onClick={() => setShown(shown + AT_ONCE)}>{t.loadMore}</Button>
      ) : (
        count > clashes.length && <p className="text-muted">{t.moreClashes(count - clashes.length)}</p>
      )}
    </>
  );
}

type Props = { clashes: Clash[]; onSettle(yours: Clash[]): void; onClose(): void };

export function RowClashDialog({ clashes, onSettle, onClose }: Props) {
  const t = useMessages(corpusMessages);
  const choosing = useChoosing(clashes);
  return (
    <FormDialog
      size="xl"
      title={t.clashTitle(clashes.length)}
      description={t.clashHint}
      action={t.save}
      disabled={!choosing.isDone}
      onSubmit={() => onSettle(clashes.filter((clash) => choosing.sideOf(clash) === 'yours'))}
      onClose={onClose}
    >
      <ClashChoices choosing={choosing} />
    </FormDialog>
  );
}
