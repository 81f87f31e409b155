import { useMessages } from '../i18n';
import { ratioMessages } from './messages';

const MOST_NAMED = 12;

export const Dot = ({ color }: { color: string }) => (
  <span className="inline-block size-2 shrink-0 rounded-full" style={{ background: color }} />
);

type Props = { groups: { group: string; label: string; color: string }[]; onChoose(group: string): void };

/** Names the lines. Choosing one narrows the page to it. */
export function Legend({ groups, onChoose }: Props) {
  const t = useMessages(ratioMessages);
  return (
    <div className="flex flex-wrap items-center gap-1 text-xs">
      {groups.slice(0, MOST_NAMED).map(({ group, label, color }) => (
        <button
          key={group}
          type="button"
          disabled={!group}
          title={group && t.showOnly(label)}
          onClick={() => onChoose(group)}
          className="flex max-w-60 items-center gap-1.5 rounded-md px-2 py-1 text-muted enabled:hover:bg-hover enabled:hover:text-ink"
        >
          <Dot color={color} />
          <span className="truncate">{label}</span>
        </button>
      ))}
      {groups.length > MOST_NAMED && <span className="px-2 text-faint">{t.andMore(groups.length - MOST_NAMED)}</span>}
    </div>
  );
}
