'use client';

import { useEffect, useMemo, useState, useSyncExternalStore } from 'react';
import { type Output, useMe, useRead } from '@/components/api';
import { useSettled } from '@/components/quality/use-settled';

export type SavedPrompt = Output<'GET /prompts/{id}'>;
type Stored = { source: string; base: number };

/** Drafts for which the browser's storage has no room. They last as long as the tab. */
const overflow = new Map<string, string>();

function subscribe(listener: () => void) {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

function store(key: string, draft: Stored | undefined) {
  overflow.delete(key);
  try {
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
  } catch {
    overflow.set(key, JSON.stringify(draft));
  }
  // The browser tells other tabs, but not this one.
  dispatchEvent(new Event('storage'));
}

/** One person's unsaved text of a prompt. It outlives the tab, and remembers the revision that it began from. */
export function useDraft(saved: SavedPrompt) {
  const me = useMe();
  const key = `reins.prompt-draft ${JSON.stringify([me.id, me.project, saved.id])}`;
  const text = useSyncExternalStore(subscribe, () => overflow.get(key) ?? localStorage.getItem(key));
  const stored = useMemo(() => (text ? (JSON.parse(text) as Stored) : undefined), [text]);
  const draft = stored?.source === saved.source ? undefined : stored;
  const base = draft?.base ?? saved.revision;
  useEffect(() => {
    if (stored && !draft) store(key, undefined);
  }, [key, stored, draft]);
  return {
    source: draft?.source ?? saved.source,
    base,
    isChanged: Boolean(draft),
    isStale: base !== saved.revision,
    isKept: !overflow.has(key),
    set: (source: string, from = base) => store(key, { source, base: from }),
    discard: () => store(key, undefined),
  };
}
export type Draft = ReturnType<typeof useDraft>;

export type Check = Output<'POST /prompt-checks'>;
export type Fault = Check['errors'][number];

const UNCHECKED: Check = { errors: [], warnings: [], variables: [] };

/** The server's verdict on a text. While it has errors, the variables are those of the last good text. */
export function useCheck(source: string): Check {
  const check =
    useRead('POST /prompt-checks', { source: useSettled(source) }, { keepPrevious: true }).data ?? UNCHECKED;
  const [variables, setVariables] = useState(check.variables);
  if (check.fingerprint && check.variables !== variables) setVariables(check.variables);
  return useMemo(() => ({ ...check, variables }), [check, variables]);
}
