import { createContext, type SyntheticEvent, use, useEffect, useEffectEvent, useRef, useState } from 'react';

type Form = { isUnsaved(): boolean; isSaving(): boolean; isDialog: boolean };

/** The forms on screen, and how to ask whether their changes may go. `FormQuestions` owns it. */
export type UnsavedGuard = { forms: Set<Form>; askToDiscard(discard: () => void): void };
export const UnsavedContext = createContext<UnsavedGuard | undefined>(undefined);

const unsavedIn = ({ forms }: UnsavedGuard) => [...forms].filter((form) => form.isUnsaved());

/** Goes to another page or tab, after a question if a form on this one has unsaved changes. */
export function useLeavePage() {
  const guard = use(UnsavedContext);
  return (go: () => void) =>
    guard && unsavedIn(guard).some(({ isDialog }) => !isDialog) ? guard.askToDiscard(go) : go();
}

function useGuarded(form: Form) {
  const isUnsaved = useEffectEvent(form.isUnsaved);
  const isSaving = useEffectEvent(form.isSaving);
  const { isDialog } = form;
  const forms = use(UnsavedContext)?.forms;
  useEffect(() => {
    const guarded = { isUnsaved: () => isUnsaved(), isSaving: () => isSaving(), isDialog };
    forms?.add(guarded);
    return () => void forms?.delete(guarded);
  }, [forms, isDialog]);
}

/** For a form that stands on a page. A dialog guards itself. */
export const useUnsaved = (isUnsaved: boolean) =>
  useGuarded({ isUnsaved: () => isUnsaved, isSaving: () => false, isDialog: false });

type TextBox = HTMLInputElement | HTMLTextAreaElement;
const TEXT_BOX = 'textarea, input:not([type=search], [type=file], [type=checkbox], [type=radio], [role=combobox])';

/** The choices that the person has changed in the form around them. */
export const ChangedChoices = createContext<Set<object> | undefined>(undefined);

/** For a select, a tick or a switch: its `onValue`, which also tells its dialog that there is something to lose. */
export function useChoice<Value>(value: Value | undefined, onValue: (value: Value) => void) {
  const changed = use(ChangedChoices);
  const [first, setFirst] = useState<{ value?: Value }>();
  useEffect(() => {
    if (!first || first.value === value) return;
    changed?.add(first);
    return () => void changed?.delete(first);
  }, [changed, first, value]);
  return (next: Value) => {
    setFirst(first ?? { value });
    onValue(next);
  };
}

/** Knows whether a dialog holds typed text or a changed choice, whichever component keeps their state. */
export function useEntered(isSaving: boolean) {
  const guard = use(UnsavedContext);
  const choices = useRef(new Set<object>()).current;
  const boxes = useRef(new Map<TextBox, { first: string; isTyped: boolean }>()).current;
  const hasEntered = () =>
    choices.size > 0 ||
    [...boxes].some(([box, { first, isTyped }]) => isTyped && box.isConnected && box.value !== first);
  useGuarded({ isUnsaved: hasEntered, isSaving: () => isSaving, isDialog: true });
  function track({ type, target, currentTarget }: SyntheticEvent) {
    const box = target as TextBox;
    // React bubbles through portals, out of any dialog inside this one.
    if (!currentTarget.contains(box) || !box.matches(TEXT_BOX)) return;
    const known = boxes.get(box);
    if (known?.isTyped) return;
    boxes.set(
      box,
      type === 'input' ? { first: known?.first ?? '', isTyped: true } : { first: box.value, isTyped: false },
    );
  }
  const leave = (go: () => void) => (guard && hasEntered() ? guard.askToDiscard(go) : go());
  return { leave, choices, listeners: { onFocus: track, onInput: track } };
}

/** Puts the question before Back, a link, a reload and closing the tab. */
export function guardUnsaved(guard: UnsavedGuard) {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  let here = { state: history.state, url: location.href };
  let mayLeave = false;

  function remember() {
    here = { state: history.state, url: location.href };
  }
  function onBack(event: Event) {
    const isAllowed = mayLeave;
    mayLeave = false;
    if (isAllowed || !unsavedIn(guard).length) return;
    // Back cannot be cancelled. So the router never hears of it, and this page's address is put back.
    event.stopImmediatePropagation();
    history.pushState(here.state, '', here.url);
    guard.askToDiscard(() => {
      mayLeave = true;
      history.back();
    });
  }
  function onClick(event: MouseEvent) {
    const link = (event.target as Element).closest?.<HTMLAnchorElement>('a[href]:not([download], [target])');
    const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!link || opensElsewhere || mayLeave || link.pathname === location.pathname || !unsavedIn(guard).length) return;
    event.preventDefault();
    event.stopPropagation();
    guard.askToDiscard(() => {
      mayLeave = true;
      link.click();
      mayLeave = false;
    });
  }
  function onUnload(event: Event) {
    // A save may end by loading another page.
    if (!mayLeave && unsavedIn(guard).some(({ isSaving }) => !isSaving())) event.preventDefault();
  }
  for (const type of ['input', 'keydown', 'click']) window.addEventListener(type, remember, options);
  window.addEventListener('popstate', onBack, options);
  window.addEventListener('click', onClick, options);
  window.addEventListener('beforeunload', onUnload, options);
  return () => listening.abort();
}
