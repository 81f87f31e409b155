import { X } from 'lucide-react';
import { type ChangeEvent, useRef } from 'react';
import { useMessages } from '../i18n';
import { Button, FormField, optionsFor, Segmented, Textarea } from '../ui';
import type { DraftProps } from './draft';
import { editorMessages } from './messages';
import { SEPARATOR, withWords } from './split-words';

/** As many as a definition may have. A whole sheet pasted by mistake must not freeze the page. */
const MOST_SHOWN = 1000;

export function WordsField({ draft, onChange, error, label }: DraftProps & { label?: string }) {
  const t = useMessages(editorMessages);
  const { words } = draft;
  const list = useRef<HTMLUListElement>(null);
  function type({ target: { value }, nativeEvent }: ChangeEvent<HTMLTextAreaElement>) {
    const isWhole = SEPARATOR.test(value) && !(nativeEvent as InputEvent).isComposing;
    onChange(isWhole ? { words: withWords(words, value), typed: '' } : { typed: value });
    // New words join at the end of the list, which may be out of view.
    if (isWhole) requestAnimationFrame(() => list.current?.scrollTo(0, list.current.scrollHeight));
  }
  return (
    <>
      <FormField
        label={label ?? t.byWords}
        hint={t.wordsHint}
        error={words.length > MOST_SHOWN ? t.tooManyWords(MOST_SHOWN) : error}
      >
        {/* A one-line input would join the lines of a pasted column. */}
        <Textarea
          rows={1}
          autoFocus={!!label}
          placeholder={t.wordsPlaceholder}
          value={draft.typed}
          onChange={type}
          className="resize-none"
        />
      </FormField>
      {words.length > 0 && (
        <ul ref={list} className="flex max-h-40 flex-wrap gap-1.5 overflow-y-auto">
          {words.slice(0, MOST_SHOWN).map((word) => (
            <li key={word} className="max-w-full">
              <Button
                size="sm"
                aria-label={t.removeWord(word)}
                onClick={() => onChange({ words: words.filter((other) => other !== word) })}
                className="max-w-full font-normal"
              >
                <span className="truncate">{word}</span>
                <X className="text-faint" />
              </Button>
            </li>
          ))}
        </ul>
      )}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Segmented
          label={t.where}
          value={draft.in}
          onValue={(place) => onChange({ in: place })}
          options={optionsFor(['reply', 'question'], t)}
        />
        {words.length > 3 && (
          <Button size="sm" variant="ghost" onClick={() => onChange({ words: [] })}>
            {t.clearWords(words.length)}
          </Button>
        )}
      </div>
    </>
  );
}
