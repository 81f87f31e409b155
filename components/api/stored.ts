import { createContext, use, useMemo, useSyncExternalStore } from 'react';
import { useMe } from './session';

/** Values for which the browser's storage has no room. They last until the page is loaded again. */
export const StorageOverflow = createContext<Map<string, string> | undefined>(undefined);

const parse = <Value>(text: string | null) => (text ? (JSON.parse(text) as Value) : undefined);

function subscribe(listener: () => void) {
  addEventListener('storage', listener);
  return () => removeEventListener('storage', listener);
}

/** One person's unsaved work, which outlives its screen: for as long as the tab, or with `localStorage` for good. */
export function useStored<Value>(
  kind: string,
  id: string,
  storage: 'sessionStorage' | 'localStorage' = 'sessionStorage',
) {
  const me = useMe();
  const overflow = use(StorageOverflow);
  const key = `reins.${kind} ${JSON.stringify([me.id, me.project, id])}`;
  const read = () => overflow?.get(key) ?? window[storage].getItem(key);
  const text = useSyncExternalStore(subscribe, read);

  function set(value: Value | undefined) {
    overflow?.delete(key);
    try {
      if (value === undefined) window[storage].removeItem(key);
      else window[storage].setItem(key, JSON.stringify(value));
    } catch {
      overflow?.set(key, JSON.stringify(value));
    }
    // The browser tells other tabs, but not this one.
    dispatchEvent(new Event('storage'));
  }
  return {
    value: useMemo(() => parse<Value>(text), [text]),
    isKept: !overflow?.has(key),
    set,
    /** Also works once the screen is gone, such as for an answer that comes late. */
    update: (change: (value: Value | undefined) => Value | undefined) => set(change(parse<Value>(read()))),
  };
}
