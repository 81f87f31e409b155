import { BookOpen, FlaskConical, MessagesSquare } from 'lucide-react';
import { useMessages } from '@/components/i18n';
import { Badge, FormField, RadioCards } from '@/components/ui';
import { CorpusKind } from '@/lib/domain/corpus/row';
import { corpusMessages } from './messages';

const ICONS = { examples: MessagesSquare, knowledge: BookOpen, cases: FlaskConical };

export function KindBadge({ kind }: { kind: CorpusKind }) {
  return <Badge icon={ICONS[kind]}>{useMessages(corpusMessages)[kind]}</Badge>;
}

export function KindField({ value, onValue }: { value: CorpusKind; onValue(kind: CorpusKind): void }) {
  const t = useMessages(corpusMessages);
  const options = CorpusKind.options.map((kind) => ({ value: kind, label: t[kind], hint: t[`${kind}Hint`] }));
  return (
    <FormField label={t.kind}>
      <RadioCards label={t.kind} value={value} onValue={onValue} options={options} />
    </FormField>
  );
}

/** What people call a column. */
export function useColumnName(kind?: CorpusKind) {
  const t = useMessages(corpusMessages);
  const names = new Map([
    ['input', kind === 'knowledge' ? t.knowledgeInput : t.input],
    ['output', { examples: t.output, knowledge: t.knowledgeOutput, cases: t.casesOutput }[kind ?? 'examples']],
    ['history', t.earlierTurns],
  ]);
  return (column: string) => names.get(column) ?? column;
}
