import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Button, Checkbox, IconButton, Select, TextInput, toast } from '@/components/ui';
import { isObject } from '@/lib/domain/json';
import { standardSchema } from '@/lib/domain/prompt/languages/field-list';
import { orderedKeys } from '@/lib/domain/prompt/property-order';
import { useForm } from './context';
import { type Cursor, cursorItems, cursorText } from './cursor';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object'];

/** One field of a schema, in either of its spellings. Keywords that the form does not show are left as they are. */
type Row = {
  name: string;
  field: Cursor;
  isRequired: boolean;
  rename(name: string): void;
  require(isOn: boolean): void;
  remove(): void;
};

function listedRows(schema: Cursor): Row[] {
  return cursorItems(schema).map((item) => {
    const field = item.as({ type: 'object', required: ['name'] });
    return {
      name: cursorText(field.at('name')),
      field,
      isRequired: field.at('required').value === true,
      rename: field.at('name').set,
      require: (isOn) => field.at('required').set(isOn || undefined),
      remove: () => item.set(undefined),
    };
  });
}

function standardRows(schema: Cursor): Row[] {
  const [properties, required] = [schema.at('properties'), schema.at('required')];
  const names = cursorItems(required).map(cursorText);
  return orderedKeys(isObject(properties.value) ? properties.value : {}).map((name) => {
    const field = properties.at(name);
    const withName = (next: string[]) => {
      const value = names.includes(name) ? names.flatMap((each) => (each === name ? next : each)) : names;
      return { path: required.path, value: value.length ? value : undefined };
    };
    return {
      name,
      field,
      isRequired: names.includes(name) || field.at('required').value === true,
      rename: (next) => schema.send({ path: field.path, renameTo: next }, withName([next])),
      require: (isOn) =>
        isOn ? required.append([name]) : schema.send(withName([]), { path: [...field.path, 'required'] }),
      remove: () => schema.send({ path: field.path }, withName([])),
    };
  });
}

function FieldRow({ row, others }: { row: Row; others: string[] }) {
  const { t, label } = useForm();
  const [typing, setTyping] = useState<string>();
  const { field } = row;
  const type = String(standardSchema({ type: field.at('type').value }).type ?? '');
  const [description, preset] = [field.at('description'), field.at('default')];

  function rename() {
    const name = typing?.trim();
    setTyping(undefined);
    if (name === undefined || name === row.name) return;
    if (!name || others.includes(name)) toast.error(t.nameTaken);
    else row.rename(name);
  }
  return (
    <li className="grid grid-cols-[minmax(0,1fr)_minmax(0,1fr)_auto] items-center gap-2 rounded-lg border bg-subtle p-2.5">
      <TextInput
        aria-label={label('name')}
        value={typing ?? row.name}
        onValue={setTyping}
        onBlur={rename}
        onEnter={rename}
      />
      <Select
        label={label('type')}
        className="w-full"
        value={type}
        onValue={field.at('type').set}
        options={TYPES.map((value) => ({ value, label: label(value) }))}
      />
      <IconButton
        icon={Trash2}
        size="sm"
        className="justify-self-end"
        label={t.remove(row.name)}
        onClick={row.remove}
      />
      <TextInput
        aria-label={label('description')}
        placeholder={label('description')}
        value={cursorText(description)}
        onValue={(text) => description.set(text || undefined)}
      />
      <TextInput
        aria-label={t.defaultValue}
        placeholder={t.defaultValue}
        disabled={type !== 'string'}
        value={cursorText(preset)}
        onValue={(text) => preset.set(text || undefined)}
      />
      <Checkbox label={t.required} checked={row.isRequired} onValue={row.require} className="gap-1.5 px-1" />
    </li>
  );
}

export function SchemaFields({ cursor }: { cursor: Cursor }) {
  const { t } = useForm();
  const isStandard = isObject(cursor.value);
  const rows = isStandard ? standardRows(cursor) : listedRows(cursor);
  const names = rows.map(({ name }) => name);
  function add() {
    let number = rows.length + 1;
    while (names.includes(`${t.field}${number}`)) number++;
    const name = `${t.field}${number}`;
    if (isStandard) cursor.at('properties').at(name).set({ type: 'string' });
    else cursor.append([{ name, type: 'string' }]);
  }
  return (
    <div className="flex flex-col gap-2.5">
      <ul className="flex flex-col gap-2.5 empty:hidden">
        {[...rows.entries()].map(([place, row]) => (
          <FieldRow key={place} row={row} others={names} />
        ))}
      </ul>
      <Button size="sm" icon={Plus} className="w-fit" onClick={add}>
        {t.add(t.field)}
      </Button>
    </div>
  );
}
