import { Plus, X } from 'lucide-react';
import { useState } from 'react';
import { fieldOf, kindOfChoice } from '@/components/prompts/naming';
import { Button, cn, FormField, IconButton, Menu, MenuItem, Switch, TextInput } from '@/components/ui';
import { isObject } from '@/lib/domain/json';
import type { SchemaNode } from '@/lib/domain/schema-outline';
import { Chips } from './chips';
import { useForm } from './context';
import { isProse, ScalarEditor, SeveralOf } from './controls';
import { type Cursor, cursorItems, cursorKey, cursorText } from './cursor';
import { isFeatured } from './hints';
import { AddMenu, ErrorNote, ItemButtons } from './parts';
import { RangesEditor } from './ranges';
import { SchemaFields } from './schema-fields';

type Props = { cursor: Cursor };

const isSchema = ({ path }: Cursor) =>
  /^(input_schema|actions\.parameters|output_contract\.schema)$/.test(fieldOf(path));
const holdsGroups = (list: Cursor) =>
  list.form.type === 'array' && (list.at(0).form.type === 'object' || kindOfChoice(list.path) === 'model');

/** The keys of an object: those that are set, required or featured, and a menu of the rest. */
export function ObjectEditor({ cursor, only }: Props & { only?: string[] }) {
  const { t, label } = useForm();
  const { properties = {}, required = [] } = cursor.form;
  // A field that was emptied stays in view until it is removed.
  const [opened, setOpened] = useState<string[]>([]);
  const keys = (only ?? Object.keys(properties)).filter((key) => properties[key]?.const === undefined);
  const isFixed = (key: string) => required.includes(key) || isFeatured([...cursor.path, key]);
  const shown = keys.filter((key) => isFixed(key) || opened.includes(key) || cursor.at(key).value !== undefined);
  const open = (key: string) => setOpened((now) => (now.includes(key) ? now : [...now, key]));
  function remove(key: string) {
    setOpened((now) => now.filter((each) => each !== key));
    if (cursor.at(key).value !== undefined) cursor.at(key).set(undefined);
  }
  return (
    <div className="grid gap-x-4 gap-y-3.5 sm:grid-cols-2">
      {shown.map((key) => (
        <Setting
          key={key}
          cursor={cursor.at(key)}
          onFocus={() => open(key)}
          onRemove={isFixed(key) ? undefined : () => remove(key)}
        />
      ))}
      {shown.length < keys.length && (
        <Menu
          align="start"
          trigger={
            <Button variant="ghost" size="sm" icon={Plus} className="col-span-full -my-1 -ml-2 w-fit">
              {t.moreSettings}
            </Button>
          }
        >
          {keys
            .filter((key) => !shown.includes(key))
            .map((key) => (
              <MenuItem key={key} onSelect={() => open(key)}>
                {label(key)}
              </MenuItem>
            ))}
        </Menu>
      )}
    </div>
  );
}

function Setting({ cursor, name, onFocus, onRemove }: Props & { name?: string; onFocus?(): void; onRemove?(): void }) {
  const { t, label, hint, error } = useForm();
  const { form, value } = cursor;
  const fault = error(cursor, true);
  const title = name ?? label(cursorKey(cursor));
  const isGroup = form.type === 'object' || isSchema(cursor) || holdsGroups(cursor);
  const isWide =
    isGroup || isProse(cursor) || form.type === 'boolean' || /words|phrases|on_failure|kinds/.test(cursorKey(cursor));
  return (
    <div onFocusCapture={onFocus} className={cn('group/setting relative min-w-0', isWide && 'col-span-full')}>
      {isGroup ? (
        <fieldset className="flex min-w-0 flex-col gap-2 border-l-2 pl-3.5">
          <legend className="float-left font-medium">{title}</legend>
          {hint(cursor) && <p className="-mt-1.5 text-faint text-xs">{hint(cursor)}</p>}
          <ValueEditor cursor={cursor} />
          <ErrorNote>{error(cursor)}</ErrorNote>
        </fieldset>
      ) : form.type === 'boolean' ? (
        <Switch
          label={title}
          hint={error(cursor) ?? hint(cursor)}
          checked={Boolean(value ?? form.default)}
          onValue={cursor.set}
        />
      ) : (
        <FormField
          label={title}
          hint={hint(cursor)}
          error={fault && value === undefined ? [fault, hint(cursor)].join(' ') : fault}
        >
          <ValueEditor cursor={cursor} />
        </FormField>
      )}
      {onRemove && (
        <IconButton
          icon={X}
          size="sm"
          label={t.remove(title)}
          onClick={onRemove}
          className="absolute -top-1.5 right-0 focus-visible:opacity-100 group-hover/setting:opacity-100 sm:opacity-0"
        />
      )}
    </div>
  );
}

/** An object whose keys people choose. */
function Entries({ cursor }: Props) {
  const { t } = useForm();
  const [name, setName] = useState('');
  const add = (key: string) =>
    key && cursor.at(key).set(cursor.at(key).value ?? (cursor.at(key).form.type === 'object' ? {} : ''));
  return (
    <div className="flex flex-col gap-3.5">
      {Object.keys(isObject(cursor.value) ? cursor.value : {}).map((key) => {
        const entry = cursor.at(key);
        const kept = { ...entry, set: (value: unknown) => entry.set(value ?? '') };
        return <Setting key={key} name={key} cursor={kept} onRemove={() => entry.set(undefined)} />;
      })}
      <TextInput
        aria-label={t.entryName}
        placeholder={t.entryName}
        value={name}
        onValue={setName}
        onEnter={() => {
          add(name.trim());
          setName('');
        }}
      />
    </div>
  );
}

const blank = ({ type, properties }: SchemaNode) =>
  type === 'object' ? (properties?.type?.const ? { type: properties.type.const } : {}) : '';

function Items({ cursor }: Props) {
  const { label, noun, error } = useForm();
  const { forms, form } = cursor.at(0);
  const typed = forms.filter(({ properties }) => properties?.type?.const);
  const kinds = typed.length ? typed : [form];
  return (
    <div className="flex flex-col gap-2.5">
      {cursorItems(cursor).map((item, index) => {
        const name = typed.length
          ? label(cursorText(item.at('type')))
          : `${label(noun(cursorKey(cursor)))} ${index + 1}`;
        return (
          <div key={item.path.join()} className="flex flex-col gap-2 rounded-lg border bg-subtle px-3.5 pt-2 pb-3.5">
            <div className="-mr-1.5 flex items-center">
              <h3 className="flex-1 font-medium text-muted text-xs">{name}</h3>
              <ItemButtons cursor={item} name={name} />
            </div>
            <ValueEditor cursor={item} />
            <ErrorNote>{error(item)}</ErrorNote>
          </div>
        );
      })}
      <AddMenu
        cursor={cursor}
        options={kinds.map((kind) => [label(String(kind.properties?.type?.const)), () => cursor.append([blank(kind)])])}
      />
    </div>
  );
}

/** The editor for whatever the schema allows here, so that every field of the file has one. */
export function ValueEditor({ cursor }: Props) {
  const { type, properties, items } = cursor.form;
  if (isSchema(cursor)) return <SchemaFields cursor={cursor} />;
  if (fieldOf(cursor.path) === 'ratios') return <RangesEditor cursor={cursor} />;
  if (type === 'object') return properties ? <ObjectEditor cursor={cursor} /> : <Entries cursor={cursor} />;
  if (type !== 'array') return <ScalarEditor cursor={cursor} />;
  if (items?.enum) return <SeveralOf cursor={cursor} options={items.enum} />;
  if (cursorKey(cursor) === 'once_per')
    return (
      <SeveralOf
        cursor={cursor}
        options={[...new Set(['conversation', 'user', 'turn', ...cursorItems(cursor).map(cursorText)])]}
      />
    );
  return holdsGroups(cursor) ? <Items cursor={cursor} /> : <Chips cursor={cursor} />;
}
