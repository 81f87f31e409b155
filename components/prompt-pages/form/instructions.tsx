import { Braces, Plus } from 'lucide-react';
import { useRef } from 'react';
import { pathOfVariable } from '@/components/prompts/naming';
import { Button, Menu, MenuItem, MenuLabel, Segmented, Textarea } from '@/components/ui';
import { useForm } from './context';
import { type Cursor, cursorItems, cursorText } from './cursor';
import { ErrorNote, ItemButtons } from './parts';

const ROLES = ['system', 'user', 'assistant'];

function Message({ cursor, isAlone }: { cursor: Cursor; isAlone: boolean }) {
  const { t, id, check, choices, label, error } = useForm();
  const box = useRef<HTMLTextAreaElement>(null);
  const selection = useRef<[number, number]>(undefined);
  const [role, content] = [cursor.at('role'), cursor.at('content')];
  const text = cursorText(content);
  const fragments = choices.prompt.filter(({ value }) => value !== id);

  /** Leaves the cursor after it, or `selected` marked for typing over. */
  function insert(markup: string, selected = '') {
    const [start, end] = selection.current ?? [text.length, text.length];
    content.set(text.slice(0, start) + markup + text.slice(end));
    const at = start + markup.lastIndexOf(selected);
    // After the menu has handed the focus back to its button.
    setTimeout(() => {
      box.current?.focus();
      box.current?.setSelectionRange(at, at + selected.length);
    }, 50);
  }
  return (
    <div className="flex flex-col gap-1.5">
      {!isAlone && (
        <div className="flex items-center">
          <Segmented
            label={label('role')}
            className="mr-auto"
            value={cursorText(role)}
            onValue={role.set}
            options={ROLES.map((value) => ({ value, label: label(value) }))}
          />
          <ItemButtons cursor={cursor} name={label(cursorText(role))} />
        </div>
      )}
      <Textarea
        ref={box}
        aria-label={label(cursorText(role))}
        aria-invalid={Boolean(error(content))}
        rows={isAlone ? 6 : 3}
        className="max-h-[36rem] leading-relaxed"
        value={text}
        onValue={content.set}
        onBlur={({ target }) => {
          selection.current = [target.selectionStart, target.selectionEnd];
        }}
      />
      <ErrorNote>{error(content)}</ErrorNote>
      <Menu
        trigger={
          <Button variant="ghost" size="sm" icon={Braces} className="-mr-1 ml-auto">
            {t.insert}
          </Button>
        }
      >
        <MenuLabel>{t.variables}</MenuLabel>
        {check.variables.map((variable) => (
          <MenuItem key={pathOfVariable(variable)} onSelect={() => insert(`{{ ${pathOfVariable(variable)} }}`)}>
            {variable.name}
          </MenuItem>
        ))}
        <MenuItem onSelect={() => insert(`{{ input.${t.variableName} }}`, t.variableName)}>{t.newVariable}</MenuItem>
        {fragments.length > 0 && <MenuLabel>{t.sharedWording}</MenuLabel>}
        {fragments.map((prompt) => (
          <MenuItem key={prompt.value} onSelect={() => insert(`{% include "${prompt.value}" %}`)}>
            {prompt.label}
          </MenuItem>
        ))}
      </Menu>
    </div>
  );
}

export function Instructions({ cursor }: { cursor: Cursor }) {
  const { t, noun } = useForm();
  const items = cursorItems(cursor);
  return (
    <>
      {items.map((item) => (
        <Message
          key={item.path.join()}
          cursor={item}
          isAlone={items.length === 1 && item.at('role').value === 'system'}
        />
      ))}
      <Button
        variant="ghost"
        size="sm"
        icon={Plus}
        className="-mb-1 -ml-2 w-fit not-nth-2:-mt-10"
        onClick={() => cursor.append([{ role: 'system', content: '' }])}
      >
        {t.add(noun('messages'))}
      </Button>
    </>
  );
}
