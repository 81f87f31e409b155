import Link from 'next/link';
import { hrefTo } from '@/components/api';
import type { SimulatedTurnOutput } from './use-chat';

/** The rows that the model was shown. Each opens in its corpus. */
export const UsedRows = ({ rows }: Pick<SimulatedTurnOutput, 'rows'>) => (
  <ol className="divide-y overflow-hidden rounded-lg border">
    {rows.map(({ corpus, _id, input, output }) => (
      <li key={`${corpus} ${_id}`}>
        <Link
          prefetch={false}
          href={`${hrefTo('/corpora', corpus)}?row=${encodeURIComponent(_id)}`}
          className="block px-3 py-2 -outline-offset-2 hover:bg-hover"
        >
          <span className="flex items-baseline justify-between gap-3">
            <span className="wrap-anywhere line-clamp-2">{input}</span>
            <span className="max-w-1/3 shrink-0 truncate text-faint text-xs">{corpus}</span>
          </span>
          <span className="wrap-anywhere line-clamp-3 text-muted">{output}</span>
        </Link>
      </li>
    ))}
  </ol>
);
