import { Cpu, FileText, Table2 } from 'lucide-react';
import { useState } from 'react';
import { useMessages } from '@/components/i18n';
import { SearchInput } from '@/components/ui';
import type { LineageNode } from '@/lib/domain/lineage/node';
import { lineageMessages } from '../messages';
import { PartStatusBadge } from '../status-badge';
import { graphMessages } from './messages';

const ICONS = { prompt: FileText, corpus: Table2, model: Cpu };
const MOST_LISTED = 50;

export const partLabelText = ({ name, id }: LineageNode) => name || id;

export function PartLabel({ part, users }: { part: LineageNode; users: number }) {
  const [t, g] = [useMessages(lineageMessages), useMessages(graphMessages)];
  const Icon = ICONS[part.kind];
  return (
    <>
      <Icon className="shrink-0 text-muted" />
      <span className="min-w-0 flex-1" title={part.id}>
        <span className="block truncate font-medium">{partLabelText(part)}</span>
        <span className="block truncate text-muted text-xs">{users > 1 ? g.usedBy(users) : t[part.kind]}</span>
      </span>
      <PartStatusBadge status={part.status} />
    </>
  );
}

export function PartList({
  parts,
  usersOf,
  onPick,
}: {
  parts: LineageNode[];
  usersOf(key: string): string[];
  onPick(key: string): void;
}) {
  const t = useMessages(graphMessages);
  const [query, setQuery] = useState('');
  const found = parts.filter(({ id, name }) =>
    `${id} ${name ?? ''}`.toLowerCase().includes(query.trim().toLowerCase()),
  );
  return (
    <>
      <SearchInput value={query} onValue={setQuery} placeholder={t.find} className="w-full sm:w-full" />
      <ul className="-mx-2 h-96 overflow-y-auto">
        {found.slice(0, MOST_LISTED).map((part) => (
          <li key={part.key}>
            <button
              type="button"
              className="flex w-full items-center gap-2.5 rounded-md px-2 py-1.5 text-left hover:bg-hover"
              onClick={() => onPick(part.key)}
            >
              <PartLabel part={part} users={usersOf(part.key).length} />
            </button>
          </li>
        ))}
        <li className="px-2 py-1.5 text-faint text-xs">
          {found.length > MOST_LISTED ? t.narrow(found.length - MOST_LISTED) : !found.length && t.nothingMatches}
        </li>
      </ul>
    </>
  );
}
