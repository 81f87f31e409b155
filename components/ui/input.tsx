import { Search } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useMessages } from '../i18n';
import { cn } from './cn';
import { CONTROL, useField } from './field';

type Typing<Element> = {
  onValue?(value: string): void;
  /** Enter without Shift. One that ends a composition never gets here: see composition.ts. */
  onEnter?(): void;
  onKeyDown?(event: KeyboardEvent<Element>): void;
};

const keyHandler =
  <Element,>({ onEnter, onKeyDown }: Typing<Element>) =>
  (event: KeyboardEvent<Element>) => {
    onKeyDown?.(event);
    if (!onEnter || event.key !== 'Enter' || event.shiftKey || event.defaultPrevented) return;
    event.preventDefault();
    onEnter();
  };

type InputProps = ComponentProps<'input'> & Typing<HTMLInputElement>;

/** A year is typed a digit at a time, through 0002, 0020 and 0202. */
const DATE_RANGES: Record<string, { min: string; max: string }> = {
  date: { min: '1970-01-01', max: '9998-12-31' },
  'datetime-local': { min: '1970-01-01T00:00', max: '9998-12-31T23:59' },
};

/** What a `datetime-local` field holds for a moment: the reader's own clock, to the second. */
export function localDateTime(moment: string): string {
  const date = new Date(moment);
  return Number.isNaN(+date) ? '' : new Date(+date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

export function TextInput(props: InputProps) {
  const range = DATE_RANGES[props.type ?? ''];
  return range ? <DateInput {...range} {...props} /> : <PlainInput {...props} />;
}

/**
 * Reports only whole dates. While it has the focus nothing is written to it, since that makes the browser forget the
 * digits typed so far. Left half typed, it is cleared, or if it is required goes back to the date in force.
 */
function DateInput({ value = '', onValue, ...props }: InputProps) {
  const field = useRef<HTMLInputElement>(null);
  // A value kept in the address comes back late, perhaps after later keys and the focus have gone.
  const awaitingEcho = useRef<string[]>([]);
  useEffect(() => {
    const echo = awaitingEcho.current.indexOf(String(value));
    awaitingEcho.current = echo < 0 ? [] : awaitingEcho.current.slice(echo + 1);
    const isSettled = !awaitingEcho.current.length && field.current !== document.activeElement;
    if (field.current && isSettled) field.current.value = String(value);
  }, [value]);
  function report(date: string) {
    awaitingEcho.current.push(date);
    onValue?.(date);
  }
  return (
    <PlainInput
      {...props}
      ref={field}
      onChange={({ target }) => target.validity.valid && report(target.value)}
      onBlur={({ target }) => {
        if (!target.value && !target.required) {
          target.value = '';
          report('');
        } else if (!target.validity.valid) target.value = awaitingEcho.current.at(-1) ?? String(value);
      }}
    />
  );
}

function PlainInput({ onValue, onEnter, className, ...props }: InputProps) {
  return (
    <input
      {...useField()}
      onChange={(event) => onValue?.(event.target.value)}
      {...props}
      onKeyDown={keyHandler({ onEnter, onKeyDown: props.onKeyDown })}
      className={cn(CONTROL, 'h-8', className)}
    />
  );
}

export function Textarea(all: ComponentProps<'textarea'> & Typing<HTMLTextAreaElement>) {
  const { onValue, onEnter, className, rows = 3, ...props } = all;
  return (
    <textarea
      {...useField()}
      rows={rows}
      onChange={(event) => onValue?.(event.target.value)}
      style={{ minHeight: `calc(${rows}lh + 0.75rem + 2px)` }}
      {...props}
      onKeyDown={keyHandler({ onEnter, onKeyDown: props.onKeyDown })}
      className={cn(CONTROL, 'field-sizing-content block max-h-96 py-1.5', className)}
    />
  );
}

type SearchProps = { value: string; onValue(value: string): void; placeholder?: string; className?: string };

/** Reports after a pause in typing, and never half-typed pinyin. */
export function SearchInput({ value, onValue, placeholder, className }: SearchProps) {
  const t = useMessages();
  const [text, setText] = useState(value);
  const [composing, setComposing] = useState(false);
  const reported = useRef(value);
  const report = useEffectEvent(onValue);

  useEffect(() => {
    if (value !== reported.current) setText(value);
    reported.current = value;
  }, [value]);
  useEffect(() => {
    if (composing || text === reported.current) return;
    const pause = setTimeout(() => {
      reported.current = text;
      report(text);
    }, 200);
    return () => clearTimeout(pause);
  }, [text, composing]);

  return (
    <div className={cn('relative w-full sm:w-64', className)}>
      <Search className="pointer-events-none absolute top-2 left-2.5 text-faint" />
      <TextInput
        type="search"
        aria-label={placeholder ?? t.search}
        placeholder={placeholder ?? t.search}
        value={text}
        onValue={setText}
        onCompositionStart={() => setComposing(true)}
        onCompositionEnd={() => setComposing(false)}
        className="pl-8"
      />
    </div>
  );
}
