import Link from 'next/link';
import { Fragment } from 'react';
import { hrefTo } from '@/components/api';
import { useFormat, useLocale } from '@/components/i18n';
import { Callout } from '@/components/ui';
import type { MinutesBlock, MinutesSpan } from '@/lib/domain/committee/minutes';

function Inline({ piece }: { piece: MinutesSpan }) {
  const format = useFormat();
  if (typeof piece === 'string') return piece;
  if ('at' in piece) return <time dateTime={piece.at}>{format.dateMinute(piece.at)}</time>;
  return (
    <Link prefetch={false} href={hrefTo(piece.list, piece.id)} className="link">
      {piece.text}
    </Link>
  );
}

/** Nothing in a document moves, so a part's place is its key. */
const placed = <Part,>(parts: Part[]) => parts.map((part, place) => ({ part, place }));

function BlockView({ block }: { block: MinutesBlock }) {
  const comma = useLocale() === 'zh' ? '、' : ', ';
  switch (block.type) {
    case 'title':
      return <h3 className="font-semibold text-xl">{block.text}</h3>;
    case 'notice':
      return <Callout>{block.text}</Callout>;
    case 'paragraph':
      return <p>{block.text}</p>;
    case 'heading':
      return (
        <h4 className="mt-3 border-t pt-6 font-semibold text-base">
          {block.number && `${block.number}. `}
          <Inline piece={block.text} />
        </h4>
      );
    case 'facts':
      return (
        <dl className="grid grid-cols-[5.5rem_1fr] gap-x-3 gap-y-1.5 sm:grid-cols-[7rem_1fr]">
          {block.facts.map(({ label, values }) => (
            <Fragment key={label}>
              <dt className="text-muted">{label}</dt>
              <dd>
                {placed(values).map(({ part, place }) => (
                  <Fragment key={place}>
                    {place > 0 && comma}
                    <Inline piece={part} />
                  </Fragment>
                ))}
              </dd>
            </Fragment>
          ))}
        </dl>
      );
    case 'table':
      return (
        <table className="w-full table-fixed text-left max-sm:text-xs">
          <thead className="text-muted text-xs">
            <tr>
              {block.header.map((name) => (
                <th key={name} className="bg-subtle px-2 py-1.5 font-medium first:rounded-l-md last:rounded-r-md">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="divide-y align-top">
            {placed(block.rows).map(({ part: cells, place: row }) => (
              <tr key={row}>
                {placed(cells).map(({ part, place }) => (
                  <td key={place} className="px-2 py-1.5">
                    {part}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      );
  }
}

export const MinutesView = ({ blocks }: { blocks: MinutesBlock[] }) => (
  <article className="wrap-anywhere flex flex-col gap-3 rounded-lg border p-4 sm:p-8">
    {placed(blocks).map(({ part, place }) => (
      <BlockView key={place} block={part} />
    ))}
  </article>
);
