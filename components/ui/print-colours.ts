import { useEffect } from 'react';

/** Paper is white, whatever the screen is. */
export function usePrintColours() {
  useEffect(() => {
    const { classList } = document.documentElement;
    const listening = new AbortController();
    const lighten = () => {
      if (!classList.contains('dark')) return;
      classList.remove('dark');
      addEventListener('afterprint', () => classList.add('dark'), { once: true });
    };
    addEventListener('beforeprint', lighten, listening);
    return () => listening.abort();
  }, []);
}
