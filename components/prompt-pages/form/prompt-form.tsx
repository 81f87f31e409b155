import { ArrowUpRight, Plus, SlidersHorizontal, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { hrefTo } from '@/components/api';
import { useChoices } from '@/components/prompts/choices';
import type { PromptCheckOutput } from '@/components/prompts/draft';
import { Button, Card, FormField, IconButton, LinkButton, Popover, Section } from '@/components/ui';
import type { Edit } from '@/lib/domain/prompt/edit';
import type { SchemaNode } from '@/lib/domain/schema-outline';
import { FormContext, useForm } from './context';
import { OneOf } from './controls';
import { type Cursor, cursorAt, cursorText } from './cursor';
import { ObjectEditor, ValueEditor } from './fields';
import { Instructions } from './instructions';
import { ErrorNote } from './parts';

const CORPORA = ['examples', 'knowledge', 'cases'] as const;
/** In the order in which staff need them. Any other section of the schema follows. */
const SECTIONS = ['input_schema', 'style', 'safety_constraints', 'actions', 'output_contract', 'routing_rules'];
const ALWAYS_SHOWN = ['id', 'messages', 'model', 'tags', ...CORPORA];

function CorpusField({ cursor, kind }: { cursor: Cursor; kind: 'examples' | 'knowledge' | 'cases' }) {
  const { t, choices, label, error } = useForm();
  const corpus = kind === 'cases' ? cursor : cursor.at('corpus');
  const id = cursorText(corpus);
  const choose = (next: unknown) => (next ? corpus : cursor).set(next);
  const settings = Object.keys(cursor.form.properties ?? {}).filter((key) => key !== 'corpus');
  return (
    <FormField label={label(kind)} error={error(corpus)}>
      <div className="flex gap-2">
        <OneOf cursor={{ ...corpus, set: choose }} options={choices[kind]} none={t.none} />
        {id && settings.length > 0 && (
          <Popover
            align="end"
            className="*:grid-cols-1!"
            trigger={<Button icon={SlidersHorizontal} aria-label={t.moreSettings} className="w-8 px-0" />}
          >
            <ObjectEditor cursor={cursor} only={settings} />
          </Popover>
        )}
        {id && (
          <LinkButton icon={ArrowUpRight} href={hrefTo('/corpora', id)}>
            {t.open}
          </LinkButton>
        )}
      </div>
    </FormField>
  );
}

function Sections({ root }: { root: Cursor }) {
  const { t, label, hint, error } = useForm();
  const [opened, setOpened] = useState<string[]>([]);
  const keys = [...new Set([...SECTIONS, ...Object.keys(root.form.properties ?? {})])].filter(
    (key) => !ALWAYS_SHOWN.includes(key),
  );
  const isSection = (key: string) => root.at(key).forms.some(({ type }) => type === 'object' || type === 'array');
  const sections = keys.filter(isSection);
  const shown = [...sections.filter((key) => !opened.includes(key) && root.at(key).value !== undefined), ...opened];
  const [messages, model] = [root.at('messages'), root.at('model')];

  function add(key: string) {
    setOpened([...opened, key]);
    // Some sections, such as empathy, take effect just by being there.
    if (root.at(key).form.type === 'object') root.at(key).set({});
  }
  function remove(key: string) {
    setOpened(opened.filter((each) => each !== key));
    if (root.at(key).value !== undefined) root.at(key).set(undefined);
  }
  return (
    <>
      <Card title={label('messages')} description={hint(messages)}>
        <Instructions cursor={messages} />
      </Card>
      <Card title={t.corpora} description={t.corporaHint}>
        {CORPORA.map((kind) => (
          <CorpusField key={kind} kind={kind} cursor={root.at(kind)} />
        ))}
      </Card>
      <Card title={label('model')}>
        <ValueEditor cursor={model} />
      </Card>
      {shown.map((key) => (
        <Card
          key={key}
          title={label(key)}
          description={hint(root.at(key))}
          actions={<IconButton icon={Trash2} size="sm" label={t.remove(label(key))} onClick={() => remove(key)} />}
        >
          <ValueEditor cursor={root.at(key)} />
          <ErrorNote>{error(root.at(key))}</ErrorNote>
        </Card>
      ))}
      {shown.length < sections.length && (
        <Section title={t.addSection} className="rounded-lg border border-line-strong border-dashed p-4">
          <div className="flex flex-wrap gap-2">
            {sections
              .filter((key) => !shown.includes(key))
              .map((key) => (
                <Button key={key} size="sm" icon={Plus} tooltip={hint(root.at(key))} onClick={() => add(key)}>
                  {label(key)}
                </Button>
              ))}
          </div>
        </Section>
      )}
      <Card title={t.about}>
        <ObjectEditor cursor={root} only={[...new Set(['name', 'tags', ...keys.filter((key) => !isSection(key))])]} />
      </Card>
    </>
  );
}

type Props = {
  document: Record<string, unknown>;
  outline: SchemaNode;
  check: PromptCheckOutput;
  onEdit(...edits: Edit[]): void;
};

export function PromptForm({ document, outline, check, onEdit }: Props) {
  const choices = useChoices();
  return (
    <FormContext value={{ id: document.id, check, choices }}>
      <Sections root={cursorAt(outline, [], document, onEdit)} />
    </FormContext>
  );
}
