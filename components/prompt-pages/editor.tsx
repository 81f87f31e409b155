import dynamic from 'next/dynamic';
import { useMemo, useState } from 'react';
import { useMay, useRead, useUrlState } from '@/components/api';
import { useLocale, useMessages } from '@/components/i18n';
import { PlaygroundPanel } from '@/components/playground/playground-panel';
import { type PromptDraft, type PromptErrorOutput, useCheck } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { faultInWords } from '@/components/prompts/naming';
import { Button, Callout, Loaded, Segmented, Skeleton, toast } from '@/components/ui';
import { readDocument } from '@/lib/domain/prompt/edit';
import { PromptForm } from './form/prompt-form';

const YamlEditor = dynamic(() => import('./yaml/yaml-editor').then((module) => module.YamlEditor), {
  loading: () => <Skeleton className="h-96" />,
});

function Faults({
  faults,
  withLines,
  ...callout
}: {
  faults: PromptErrorOutput[];
  withLines: boolean;
  tone: 'danger' | 'warn';
  title: string;
}) {
  const [t, locale] = [useMessages(promptMessages), useLocale()];
  if (!faults.length) return null;
  return (
    <Callout {...callout}>
      <ul className="max-h-24 overflow-y-auto">
        {faults.map(({ line, column, path, message }) => (
          <li key={`${line} ${column} ${message}`} className="wrap-anywhere">
            {withLines && <span className="mr-2 text-muted tabular-nums">{t.line(line)}</span>}
            {withLines ? message : faultInWords({ path, message }, locale)}
          </li>
        ))}
      </ul>
    </Callout>
  );
}

/** The form and the YAML are two views of one text, the draft. */
export function PromptEditor({ draft, onSave }: { draft: PromptDraft; onSave(): void }) {
  const t = useMessages(promptMessages);
  const [{ view }, setView] = useUrlState({ view: 'form' });
  const { source } = draft;
  const isYaml = view === 'yaml';
  // The form remembers which empty sections and settings are open, and a discarded draft takes them along.
  const [discards, setDiscards] = useState(0);
  const check = useCheck(source);
  const outline = useRead('GET /prompt-schema', {});
  const mayEdit = useMay('prompt:write');
  const maySimulate = useMay('playground:run');
  const document = useMemo(() => (isYaml ? undefined : readDocument(source)), [isYaml, source]);

  function discard() {
    const undo = draft.discard();
    setDiscards(discards + 1);
    toast(t.discarded, { action: { label: t.undo, onClick: undo } });
  }
  const form = (schema: NonNullable<typeof outline.data>) =>
    document ? (
      <fieldset disabled={!mayEdit} className="contents">
        <PromptForm key={discards} document={document} outline={schema} check={check} onEdit={draft.edit} />
      </fieldset>
    ) : (
      <Callout
        tone="warn"
        title={t.notYaml}
        action={<Button onClick={() => setView({ view: 'yaml' })}>{t.openYaml}</Button>}
      />
    );

  return (
    <div className={maySimulate ? 'grid items-start gap-5 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]' : 'max-w-4xl'}>
      <div className="flex min-w-0 flex-col gap-4">
        <div className="sticky top-12 z-10 lg:top-0 -mx-1 -my-2 flex flex-wrap items-center gap-2 bg-surface px-1 py-2">
          <Segmented
            label={t.view}
            value={view}
            onValue={(next) => setView({ view: next })}
            options={[
              { value: 'form', label: t.form },
              { value: 'yaml', label: 'YAML' },
            ]}
          />
          <span className="min-w-0 flex-1 truncate text-right text-faint text-xs">
            {draft.isChanged && (draft.isKept ? t.unsaved : t.draftNotKept)}
          </span>
          {draft.isChanged && (
            <>
              <Button variant="ghost" onClick={discard}>
                {t.discard}
              </Button>
              <Button variant="primary" permission="prompt:write" onClick={onSave}>
                {t.save}
              </Button>
            </>
          )}
        </div>
        <Loaded query={outline}>
          {(schema) =>
            isYaml ? (
              <YamlEditor value={source} onValue={draft.set} outline={schema} check={check} readOnly={!mayEdit} />
            ) : (
              form(schema)
            )
          }
        </Loaded>
        <div className="sticky bottom-2 z-10 flex flex-col gap-2 rounded-lg bg-surface empty:hidden">
          <Faults tone="danger" title={t.toFix(check.errors.length)} faults={check.errors} withLines={isYaml} />
          <Faults tone="warn" title={t.toCheck} faults={check.warnings} withLines={isYaml} />
        </div>
      </div>
      {maySimulate && <PlaygroundPanel prompt={draft.id} source={source} check={check} />}
    </div>
  );
}
