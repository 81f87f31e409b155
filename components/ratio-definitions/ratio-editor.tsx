import { useEffect, useRef, useState } from 'react';
import { type Starter, wordsOfStarter } from '@/lib/domain/ratio-definitions/starters';
import { useLocale, useMessages } from '../i18n';
import { type SavedDefinition, useRatios } from '../known-ratios/use-ratios';
import { Button, Callout, Card, FormField, ProblemNote, RadioCards, TextInput, useLock, useUnsaved } from '../ui';
import { useLeavePage } from '../ui/unsaved';
import { countedBy, type Draft, draftOf, nameIn, worseOf } from './draft';
import { KindFields } from './kind-fields';
import { editorMessages } from './messages';
import { PreviewCard } from './preview';
import { PromptsField } from './prompts-field';
import { StarterButtons } from './starter-buttons';
import { useSaveDefinition } from './use-save';

type Props = {
  /** As it was when the editing began. Without it, a ratio is added. */
  saved?: SavedDefinition;
  onSaved(saved: SavedDefinition): void;
  onCancel(): void;
};

const differ = (one: unknown, other: unknown) => JSON.stringify(one) !== JSON.stringify(other);

export function RatioEditor({ saved, onSaved, onCancel }: Props) {
  const t = useMessages(editorMessages);
  const locale = useLocale();
  const lock = useLock('release:run');
  const leave = useLeavePage();
  const ratios = useRatios();
  const [start, setStart] = useState<{ draft: Draft; starter?: Starter }>(() => ({ draft: draftOf(saved) }));
  const [draft, setDraft] = useState(start.draft);
  const onChange = (change: Partial<Draft>) => setDraft((last) => ({ ...last, ...change }));
  const save = useSaveDefinition();
  useUnsaved(!save.isSuccess && differ({ ...draft, kind: start.draft.kind }, start.draft));

  const [name, counted, worse] = [nameIn(draft.name, locale).trim(), countedBy(draft), worseOf(draft)];
  const isIdle = !save.isPending && !save.isSuccess;
  const isRenamed = !saved || name !== nameIn(start.draft.name, locale);
  const isNameTaken =
    isIdle && isRenamed && ratios.some((ratio) => ratio.id !== saved?.id && ratio.name[locale] === name);
  const hasNoPrompts = draft.prompts?.length === 0;
  const countsAnew = saved && differ([counted, draft.prompts], [countedBy(start.draft), saved.prompts]);

  // Nothing is called missing before the first try to save.
  const [tries, setTries] = useState(0);
  const form = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (tries) form.current?.querySelector('[aria-invalid=true]')?.scrollIntoView({ block: 'center' });
  }, [tries]);
  const tried = tries > 0;

  function submit(target: { base?: SavedDefinition; id?: string }) {
    if (!name || isNameTaken || !counted || !worse || hasNoPrompts) return setTries(tries + 1);
    // `in: reply` is the default, but leaving it out would count the past again.
    const place = saved?.in === 'reply' && counted.words && !counted.in && { in: saved.in };
    const settings = { name: draft.name, worse, prompts: draft.prompts, ...counted, ...place };
    save.mutate({ ...target, settings }, { onSuccess: (definition) => onSaved(definition) });
  }
  function startFrom(starter: Starter) {
    const next = { ...draftOf(), name: starter.name, words: wordsOfStarter(starter, locale) };
    setStart({ draft: next, starter });
    setDraft(next);
    setTries(0);
  }
  // A colleague's name for it in the other language stays.
  const rename = (text: string) =>
    onChange({
      name: typeof saved?.name === 'object' ? { ...saved.name, ...(draft.name as object), [locale]: text } : text,
    });

  return (
    <>
      {lock && <Callout title={t.mayNotSave}>{lock}</Callout>}
      {!saved && <StarterButtons onChoose={(starter) => leave(() => startFrom(starter))} />}
      <div
        ref={form}
        className="grid items-start gap-4 lg:grid-cols-[minmax(0,7fr)_minmax(0,5fr)] lg:grid-rows-[auto_1fr]"
      >
        <Card>
          <FormField label={t.name} error={isNameTaken ? t.nameTaken : tried && !name && t.nameMissing}>
            <TextInput
              maxLength={120}
              placeholder={t.namePlaceholder}
              value={nameIn(draft.name, locale)}
              onValue={rename}
            />
          </FormField>
          <KindFields
            draft={draft}
            onChange={onChange}
            isMissing={tried && !counted}
            wordsLabel={start.starter?.asksFor?.[locale]}
          />
        </Card>
        <PreviewCard
          counted={counted}
          sentence={draft.kind === 'judge' ? draft.judge : undefined}
          prompts={hasNoPrompts ? undefined : draft.prompts}
          className="lg:sticky lg:top-4 lg:row-span-2"
        />
        <div className="flex min-w-0 flex-col gap-4">
          <Card title={t.prompts}>
            <PromptsField draft={draft} onChange={onChange} error={tried && hasNoPrompts && t.promptsMissing} />
          </Card>
          <Card title={t.worse}>
            <RadioCards<string>
              label={t.worse}
              value={worse ?? ''}
              onValue={(value) => onChange({ worse: value as Draft['worse'] })}
              options={(['up', 'down', 'neither'] as const).map((value) => ({
                value,
                label: t[value],
                hint: t[`${value}Hint`],
              }))}
            />
            {tried && !worse && <p className="text-danger text-xs">{t.worseMissing}</p>}
            {draft.kind === 'judge' && worse !== 'neither' && <p className="text-faint text-xs">{t.judgedHint}</p>}
          </Card>
          <ProblemNote error={save.error} />
          <div className="flex flex-wrap items-center gap-2">
            {save.error?.problem.code === 'removed' ? (
              <Button variant="primary" onClick={() => submit({ id: saved?.id })}>
                {t.addAgain}
              </Button>
            ) : (
              <Button
                variant="primary"
                permission="release:run"
                loading={!isIdle}
                onClick={() => submit({ base: saved })}
              >
                {t.save}
              </Button>
            )}
            <Button onClick={() => leave(onCancel)}>{t.cancel}</Button>
            <span className="text-muted text-xs">
              {saved
                ? countsAnew && (saved.judge ? t.judgesAgain : t.countsAgain)
                : draft.kind !== 'judge' && t.countsPast}
            </span>
          </div>
        </div>
      </div>
    </>
  );
}
