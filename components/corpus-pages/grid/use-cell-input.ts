import { type ClipboardEvent, type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { cellOf, historyOf } from '@/lib/domain/corpus/row';
import { cellsIn, fromClipboard, toClipboard } from './blocks';
import type { GridProps } from './grid';
import { type CellPosition, type GridSelection, moveSelection, rangeOfSelection, selectCell } from './selection';

type Moves = { last: CellPosition; pageRows: number; go(selection: GridSelection): void };

/**
 * One text box lies over the active cell and keeps the focus, unseen until something is typed. A box made only at the
 * first key would miss that key of a pinyin word.
 */
export function useCellInput(props: GridProps, { last, pageRows, go }: Moves) {
  const { shown, selection, readOnly, onWrite, onCommand, onTyping } = props;
  const input = useRef<HTMLTextAreaElement>(null);
  // After typing over a cell the arrows leave it; after opening one they move the caret.
  const [mode, setMode] = useState<'typed' | 'opened'>();
  const isOpen = useRef(false);
  /** After typing across a row with Tab, Enter returns to the column where that began. */
  const tabbed = useRef<{ from: number; to: CellPosition }>(undefined);
  const { active } = selection;
  const block = rangeOfSelection(selection);

  function begin(next: typeof mode) {
    isOpen.current = !!next;
    setMode(next);
    onTyping(!!next);
  }

  function open() {
    const row = shown.rows[active.row];
    const column = shown.columns[active.column] ?? '';
    if (readOnly || (row && column === 'history' && historyOf(row).length)) return onCommand('open');
    if (!input.current || isOpen.current) return;
    input.current.value = row ? cellOf(row, column) : '';
    begin('opened');
  }

  function close(into?: 'cell' | 'block') {
    if (!isOpen.current || !input.current) return;
    const text = input.current.value;
    input.current.value = '';
    if (into) onWrite(into === 'block' ? block : rangeOfSelection(selectCell(active)), [[text]]);
    begin(undefined);
  }

  useEffect(() => {
    if (!mode) return;
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener('beforeunload', warn);
    return () => window.removeEventListener('beforeunload', warn);
  }, [mode]);

  function leave(key: string, shiftKey: boolean) {
    const { from, to } = tabbed.current ?? {};
    const start = from !== undefined && to?.row === active.row && to.column === active.column ? from : active.column;
    // Typing in the last line has just added another below it.
    const grown = { ...last, row: last.row + 1 };
    const next =
      key === 'Enter'
        ? selectCell({ row: active.row + 1, column: start })
        : (moveSelection(selection, { key, shiftKey, ctrlKey: false, metaKey: false }, grown, pageRows) ?? selection);
    tabbed.current = key === 'Tab' && next.active.row === active.row ? { from: start, to: next.active } : undefined;
    go(next);
  }

  function whileTyping(event: KeyboardEvent<HTMLTextAreaElement>, isCommand: boolean) {
    const { key, currentTarget: box } = event;
    if (key === 'Escape') close();
    else if (key === 'Enter' && (event.altKey || event.shiftKey))
      box.setRangeText('\n', box.selectionStart, box.selectionEnd, 'end');
    else if (key === 'Enter' && isCommand) close('block');
    else if (
      key === 'Enter' ||
      key === 'Tab' ||
      (mode === 'typed' && key.startsWith('Arrow') && !event.shiftKey && !isCommand)
    ) {
      close('cell');
      leave(key, event.shiftKey);
    } else return false;
    return true;
  }

  function whileMoving(event: KeyboardEvent, isCommand: boolean) {
    const { key, shiftKey } = event;
    const lastRow = Math.max(0, shown.rows.length - 1);
    const next = moveSelection(selection, event, isCommand ? { ...last, row: lastRow } : last, pageRows);
    const letter = isCommand && key.toLowerCase();
    if (next) go(next);
    else if (key === 'Enter' && shiftKey) onCommand('open');
    else if (key === 'Enter' || key === 'F2') open();
    else if (key === 'Delete' || key === 'Backspace') onWrite(block, [['']]);
    else if (letter === 'a') props.onSelection({ active: { row: 0, column: 0 }, reach: { ...last, row: lastRow } });
    else if (letter === 'd') onCommand('fillDown');
    else if (letter === '-') onCommand('remove');
    else if (letter === 'z' || letter === 'y') onCommand(letter === 'y' || shiftKey ? 'redo' : 'undo');
    else return false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    if ((isOpen.current ? whileTyping : whileMoving)(event, event.ctrlKey || event.metaKey)) event.preventDefault();
  }

  function onClipboard(event: ClipboardEvent) {
    if (isOpen.current) return;
    event.preventDefault();
    if (event.type === 'paste') return props.onPaste(fromClipboard(event.clipboardData));
    toClipboard(event.clipboardData, cellsIn(shown, block));
    if (event.type === 'cut') onWrite(block, [['']]);
  }

  const onInput = () => isOpen.current || begin('typed');
  return {
    isTyping: !!mode,
    open,
    commit: () => close('cell'),
    focus: () => input.current?.focus({ preventScroll: true }),
    box: {
      ref: input,
      readOnly,
      onKeyDown,
      onInput,
      onCompositionStart: onInput,
      // Pinyin that was given up must not empty the cell.
      onCompositionEnd: () => mode === 'typed' && !input.current?.value && close(),
      onCopy: onClipboard,
      onCut: onClipboard,
      onPaste: onClipboard,
      onBlur: () => close('cell'),
    },
  };
}
