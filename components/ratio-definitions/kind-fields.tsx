import { useMessages } from '../i18n';
import { FormField, Segmented, Textarea, TextInput } from '../ui';
import type { DraftProps } from './draft';
import { FeedbackSnippet } from './feedback-snippet';
import { editorMessages, KIND_NAMES } from './messages';
import { RuleField } from './rule-field';
import { WordsField } from './words-field';

const KINDS = Object.keys(KIND_NAMES) as (keyof typeof KIND_NAMES)[];
const EXAMPLES = { event: 'converted', score: 'helpful' };

type Props = Omit<DraftProps, 'error'> & { isMissing: boolean; wordsLabel?: string };

/** How a ratio recognises a turn. */
export function KindFields({ draft, onChange, isMissing, wordsLabel }: Props) {
  const t = useMessages(editorMessages);
  const { kind } = draft;
  return (
    <>
      <p className="-mb-1.5 font-medium">{t.recognisedBy}</p>
      <Segmented
        label={t.recognisedBy}
        value={kind}
        onValue={(next) => onChange({ kind: next })}
        options={KINDS.map((value) => ({ value, label: t[KIND_NAMES[value]] }))}
      />
      {kind === 'words' && (
        <WordsField
          key={wordsLabel}
          draft={draft}
          onChange={onChange}
          label={wordsLabel}
          error={isMissing && t.wordsMissing}
        />
      )}
      {kind === 'when' && <RuleField draft={draft} onChange={onChange} error={isMissing && t.ruleMissing} />}
      {kind === 'judge' && (
        <FormField label={t.sentence} hint={t.sentenceHint} error={isMissing && t.sentenceMissing}>
          <Textarea
            rows={2}
            maxLength={2000}
            placeholder={t.sentencePlaceholder}
            value={draft.judge}
            onValue={(judge) => onChange({ judge })}
          />
        </FormField>
      )}
      {(kind === 'event' || kind === 'score') && (
        <>
          <FormField label={t[kind]} hint={t[`${kind}Hint`]} error={isMissing && t.signalMissing}>
            <TextInput
              maxLength={64}
              placeholder={EXAMPLES[kind]}
              value={draft[kind]}
              onValue={(name) => onChange({ [kind]: name })}
            />
          </FormField>
          <FeedbackSnippet kind={kind} name={draft[kind].trim() || EXAMPLES[kind]} />
        </>
      )}
    </>
  );
}
