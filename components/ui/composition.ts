const SAME_KEYSTROKE_MS = 30;

/**
 * Keeps the Enter or Escape that belongs to an input method away from every handler and form on the page. Safari ends
 * the composition first, so there the key is known only by code 229, or by following the end at once.
 */
export function guardComposition() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  let endedAt = Number.NEGATIVE_INFINITY;
  function onEnd(event: Event) {
    endedAt = event.timeStamp;
  }
  function onKey(event: KeyboardEvent) {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    if (!event.isComposing && event.keyCode !== 229 && event.timeStamp - endedAt > SAME_KEYSTROKE_MS) return;
    event.stopImmediatePropagation();
    if (!event.isComposing) event.preventDefault();
  }
  window.addEventListener('compositionend', onEnd, options);
  window.addEventListener('keydown', onKey, options);
  return () => listening.abort();
}
