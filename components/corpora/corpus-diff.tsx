import { useState } from 'react';
import { useList } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Loaded, RelativeTime, Segmented } from '@/components/ui';
import type { Counts } from '@/lib/domain/corpus/diff';
import { figure } from '@/lib/domain/wording';
import { CHANGE_KINDS, ChangeCounts, ChangeList } from './change-list';
import { corpusMessages } from './messages';

/** Revision numbers or fingerprints. Without `from`, every row is new. */
type Props = { corpus: string; from?: number | string | null; to: number | string };

function Diff({ corpus, from, to }: Props) {
  const t = useMessages(corpusMessages);
  const [only, setOnly] = useState<keyof Counts | ''>('');
  const diff = useList('GET /corpora/{id}/diff', {
    id: corpus,
    from: from ?? 0,
    to,
    only: only || undefined,
    limit: 60,
  });
  return (
    <Loaded query={diff}>
      {({ pages: [counts] }) => {
        const kinds = CHANGE_KINDS.filter((kind) => counts?.[kind]);
        if (!counts || !kinds.length)
          return <p className="text-muted">{counts?.isReordered ? t.reordered : t.noChanges}</p>;
        const options = kinds.map((kind) => ({ value: kind, label: `${t[kind]} ${figure(counts[kind])}` }));
        return (
          <div className="flex min-w-0 flex-col gap-3">
            {kinds.length > 1 ? (
              <Segmented
                label={t.rowsTab}
                value={only}
                onValue={setOnly}
                options={[{ value: '', label: t.all }, ...options]}
              />
            ) : (
              <ChangeCounts counts={counts} className="font-medium" />
            )}
            <ChangeList
              key={only}
              changes={diff.items ?? []}
              onMore={diff.hasNextPage ? diff.fetchNextPage : undefined}
              aside={({ author, createdAt }) =>
                createdAt && (
                  <>
                    <span className="max-w-full truncate text-muted text-xs">{author}</span>
                    <RelativeTime at={createdAt} className="text-faint text-xs" />
                  </>
                )
              }
            />
          </div>
        );
      }}
    </Loaded>
  );
}

/** The rows that differ, and who last changed each. */
export const CorpusDiff = (props: Props) => <Diff key={`${props.corpus} ${props.from} ${props.to}`} {...props} />;
