import { useQuery } from '@tanstack/react-query';
import { useMe } from '@/components/api';
import { useDraftStore } from '@/components/corpora/draft-store';
import { countEdits } from '@/lib/domain/corpus/edits';

/** The edits travel with every question, and a request holds only so many values. */
const MOST_EDITS = 3000;

/** The reader's unsaved edits to these corpora, by id, and the corpora that have too many to send. */
export function useCorpusDrafts(ids: string[]) {
  const me = useMe();
  const store = useDraftStore();
  async function read(id: string) {
    const draft = await store.read(JSON.stringify([me.id, me.project, id]));
    return draft && countEdits(draft.edits) ? [[id, { base: draft.base, edits: draft.edits }] as const] : [];
  }
  // Read again on each visit and each return to this tab, since the editing happens elsewhere.
  const { data: drafts = [] } = useQuery({
    queryKey: ['corpus drafts', me.project, ids],
    queryFn: async () => (await Promise.all(ids.map(read))).flat(),
    staleTime: 0,
    gcTime: 0,
  });
  const leftOut = drafts.filter(([, { edits }]) => countEdits(edits) > MOST_EDITS).map(([id]) => id);
  return { corpora: Object.fromEntries(drafts.filter(([id]) => !leftOut.includes(id))), leftOut };
}
