import { EyeOff } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useMessages } from '../i18n';
import { Callout, Loaded, Waiting } from '../ui';
import { ChangeRow } from './change-row';
import { behaviourMessages } from './messages';
import type { ChangesOutput, ChangesPlace } from './types';

/** A comparison takes a few seconds, so say what is going on. */
export function Compared<Data>(props: ComponentProps<typeof Loaded<Data>>) {
  const t = useMessages(behaviourMessages);
  const { data, error } = props.query;
  return data === undefined && !error ? <Waiting>{t.comparing}</Waiting> : <Loaded {...props} />;
}

/** `tooFew` stands in for "No change found" where that would mean little. */
type Props = { changes: ChangesOutput; place: ChangesPlace; tooFew: ReactNode };

export function ChangeList({ changes, place, tooFew }: Props) {
  const t = useMessages(behaviourMessages);
  const { items, withheld, realLeftOut } = changes;
  const shares = items.flatMap(({ kind, live, candidate, liveTotal, candidateTotal }) =>
    kind === 'phrase' || kind === 'format' ? [live / liveTotal, candidate / candidateTotal] : [],
  );
  // One scale for all, on which a small share does not vanish.
  const scale = Math.min(1, Math.max(0.25, 2 * Math.max(0, ...shares)));
  const leftOut = place.forRecord ? t.leftOutOfRecord : t.leftOutByRole;
  const nothing = changes.tooFew ? tooFew : <Callout title={t.noneFound}>{t.noneFoundHint}</Callout>;
  return (
    <>
      {items.length > 0 && (
        <ul className="divide-y">
          {items.map((change) => (
            <li key={`${change.kind} ${change.text}`} className="flex flex-col gap-2.5 py-4 first:pt-1 last:pb-0">
              <ChangeRow change={change} place={place} scale={scale} />
            </li>
          ))}
        </ul>
      )}
      {!items.length && !withheld && nothing}
      {withheld > 0 ? (
        <Callout tone="warn" icon={EyeOff} title={t.withheld(withheld)}>
          {leftOut}
        </Callout>
      ) : (
        realLeftOut && <p className="text-faint text-xs">{leftOut}</p>
      )}
    </>
  );
}
