import { X } from 'lucide-react';
import { type ClipboardEvent, useState } from 'react';
import { TextInput } from '@/components/ui';
import { useForm } from './context';
import { type Cursor, cursorKey, cursorText } from './cursor';

const FOLDED = 40;

/** A list of words. A column pasted from Excel becomes one item a cell. */
export function Chips({ cursor }: { cursor: Cursor }) {
  const { t } = useForm();
  const [text, setText] = useState('');
  const [showsAll, setShowsAll] = useState(false);
  const values = Array.isArray(cursor.value) ? cursor.value : [];
  const separator = /^(words|tags|allow)$/.test(cursorKey(cursor)) ? /[\n\t,，、]/ : /[\n\t]/;

  function add(typed: string) {
    const known = new Set(values.map(String));
    const added = [...new Set(typed.split(separator).map((word) => word.trim()))].filter(
      (word) => word && !known.has(word),
    );
    // Item by item, so that comments between the others stay.
    if (added.length) cursor.append(added);
    setText('');
  }
  function paste(event: ClipboardEvent) {
    const pasted = event.clipboardData.getData('text');
    if (!separator.test(pasted)) return;
    event.preventDefault();
    add(text + pasted);
  }
  return (
    <div className="flex flex-col gap-2">
      <TextInput
        value={text}
        onValue={setText}
        onEnter={() => add(text)}
        onBlur={() => add(text)}
        onPaste={paste}
        placeholder={t.typeAndEnter}
      />
      <ul className="flex flex-wrap items-center gap-1.5 empty:hidden">
        {[...values.keys()]
          .slice(showsAll ? 0 : -FOLDED)
          .map((index) => cursor.at(index))
          .map((item) => (
            <li
              key={item.path.at(-1)}
              className="wrap-anywhere flex min-w-0 items-center gap-0.5 rounded-md bg-hover py-0.5 pr-0.5 pl-2"
            >
              {cursorText(item)}
              <button
                type="button"
                aria-label={t.remove(cursorText(item))}
                className="rounded p-1 text-faint hover:text-ink"
                onClick={() => item.set(undefined)}
              >
                <X className="size-3" />
              </button>
            </li>
          ))}
        {!showsAll && values.length > FOLDED && (
          <li>
            <button type="button" className="link" onClick={() => setShowsAll(true)}>
              {t.showAll(values.length)}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}
