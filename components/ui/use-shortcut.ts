import { useEffect, useEffectEvent } from 'react';

/** Ctrl or ⌘ with `key`, anywhere on the page. */
export function useShortcut(key: string, run: () => void) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    run();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
