import { useEffect, useRef, useState } from 'react';
import { useMe } from '@/components/api';
import { useDraftStore } from '@/components/corpora/draft-store';
import { countDraft, type RowsDraft } from '@/lib/domain/corpus/draft';

type Steps = {
  past: (RowsDraft | undefined)[];
  draft?: RowsDraft;
  future: (RowsDraft | undefined)[];
  typingIn?: string;
};

const UNDO_STEPS = 200;

const startingWith = (draft?: RowsDraft): Steps =>
  countDraft(draft) ? { past: [undefined], draft, future: [] } : { past: [], future: [] };

/** A person's unsaved edits to a corpus, with undo. They outlive the tab, and every tab shows the same ones. */
export function useCorpusDraft(corpus: string) {
  const me = useMe();
  const store = useDraftStore();
  const key = JSON.stringify([me.id, me.project, corpus]);
  const [steps, setSteps] = useState<Steps>();
  const [isStored, setStored] = useState(true);
  const [arrivals, setArrivals] = useState(0);
  // One event may edit and then save, before any render.
  const latest = useRef<Steps>({ past: [], future: [] });
  const tabs = useRef<BroadcastChannel>(undefined);

  useEffect(() => {
    function start(draft?: RowsDraft) {
      latest.current = startingWith(draft);
      setSteps(latest.current);
    }
    store.read(key).then(start, () => start());
    const channel = new BroadcastChannel(key);
    channel.onmessage = ({ data }) => {
      start(data ?? undefined);
      setArrivals((count) => count + 1);
    };
    tabs.current = channel;
    return () => {
      tabs.current = undefined;
      channel.close();
    };
  }, [store, key]);

  function go(next: Steps) {
    latest.current = next;
    setSteps(next);
    tabs.current?.postMessage(next.draft);
    store.write(key, next.draft).then(
      () => setStored(true),
      () => setStored(false),
    );
  }

  return {
    isReady: !!steps,
    isStored,
    /** How often another tab has changed the draft. */
    arrivals,
    draft: steps?.draft,
    canUndo: !!steps?.past.length,
    canRedo: !!steps?.future.length,
    current: () => latest.current.draft,
    /** Changes with the same `typingIn` are undone together. */
    set(next: RowsDraft | undefined, typingIn?: string) {
      const { past, draft } = latest.current;
      const isSameStep = typingIn && typingIn === latest.current.typingIn;
      const kept = countDraft(next) ? next : undefined;
      go({ past: isSameStep ? past : [...past.slice(-UNDO_STEPS), draft], draft: kept, future: [], typingIn });
    },
    undo() {
      const { past, draft, future } = latest.current;
      if (past.length) go({ past: past.slice(0, -1), draft: past.at(-1), future: [draft, ...future] });
    },
    redo() {
      const { past, draft, future } = latest.current;
      if (future.length) go({ past: [...past, draft], draft: future[0], future: future.slice(1) });
    },
    restart: (draft: RowsDraft) => go(startingWith(draft)),
  };
}
