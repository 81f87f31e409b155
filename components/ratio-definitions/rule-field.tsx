import { Plus, X } from 'lucide-react';
import { useId } from 'react';
import {
  blanksOf,
  describeRow,
  isFilled,
  type PlainRule,
  RULE_TESTS,
  type RuleRow,
  readRule,
  writeRule,
} from '@/lib/domain/ratio-definitions/plain-rule';
import { useMay, useRead } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Button, FormField, IconButton, optionsFor, Segmented, Select, Textarea, TextInput } from '../ui';
import { type DraftProps, EMPTY_RULE } from './draft';
import { editorMessages } from './messages';

/** The actions that ran lately, so that nobody need know a name by heart. */
function ActionNames({ id }: { id: string }) {
  const { data } = useRead('GET /turns', { limit: 200, minutes: 7 * 1440 }, { enabled: useMay('conversation:read') });
  return (
    <datalist id={id}>
      {[...new Set(data?.items.flatMap(({ tools }) => tools ?? []))].map((name) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}

type RowProps = { row: RuleRow; number: number; showsFaults: boolean; onRow(row: RuleRow): void; onRemove?(): void };

function Row({ row, number, showsFaults, onRow, onRemove }: RowProps) {
  const t = useMessages(editorMessages);
  const locale = useLocale();
  const names = useId();
  return (
    <fieldset aria-label={t.condition(number)} className="flex min-w-0 items-start gap-1">
      <div className="flex min-w-0 flex-1 flex-wrap gap-2">
        <Select
          label={t.condition(number)}
          value={row.test}
          onValue={(test) => onRow({ ...row, test })}
          options={Object.keys(RULE_TESTS).map((test) => ({ value: test, label: describeRow({ test })[locale] }))}
          className="w-72 max-sm:w-full"
        />
        {blanksOf(row.test).map((blank) => (
          <TextInput
            key={blank}
            aria-label={t[blank]}
            aria-invalid={showsFaults && !isFilled(row, blank)}
            placeholder={t[blank]}
            inputMode={blank === 'length' ? 'numeric' : undefined}
            list={names}
            value={row[blank] ?? ''}
            onValue={(value) => onRow({ ...row, [blank]: value })}
            className="w-20 flex-1"
          />
        ))}
        {RULE_TESTS[row.test]?.when.includes('in actions') && <ActionNames id={names} />}
      </div>
      {onRemove && <IconButton icon={X} label={t.removeCondition(number)} onClick={onRemove} />}
    </fieldset>
  );
}

export function RuleField({ draft: { rule, when }, onChange, error }: DraftProps) {
  const t = useMessages(editorMessages);
  const setRule = (next: PlainRule) => onChange({ rule: next, when: writeRule(next) ?? '' });

  if (!rule) {
    const asRows = when.trim() ? readRule(when) : EMPTY_RULE;
    return (
      <>
        <FormField label={t.code} hint={t.codeHint} error={error}>
          <Textarea
            spellCheck={false}
            className="font-mono text-xs"
            value={when}
            onValue={(text) => onChange({ when: text })}
          />
        </FormField>
        <Button
          size="sm"
          className="self-start"
          onClick={() => (asRows ? onChange({ rule: asRows }) : setRule(EMPTY_RULE))}
        >
          {asRows ? t.backToRows : t.startOver}
        </Button>
      </>
    );
  }
  const { join, rows } = rule;
  return (
    <>
      {rows.length > 1 && (
        <Segmented
          label={t.join}
          value={join}
          onValue={(next) => setRule({ rows, join: next })}
          options={optionsFor(['all', 'any'], t)}
        />
      )}
      {[...rows.entries()].map(([place, row]) => (
        <Row
          key={place}
          row={row}
          number={place + 1}
          showsFaults={!!error}
          onRow={(next) => setRule({ join, rows: rows.with(place, next) })}
          onRemove={rows.length > 1 ? () => setRule({ join, rows: rows.toSpliced(place, 1) }) : undefined}
        />
      ))}
      <p className={error ? 'text-danger text-xs' : 'text-faint text-xs'}>{error || t.ruleHint}</p>
      <div className="flex justify-between gap-2">
        <Button size="sm" icon={Plus} onClick={() => setRule({ join, rows: [...rows, ...EMPTY_RULE.rows] })}>
          {t.addCondition}
        </Button>
        {/* Half-filled rows have no code, and would be lost. */}
        <Button
          size="sm"
          variant="ghost"
          disabled={!when && rows.length > 1}
          onClick={() => onChange({ rule: undefined })}
        >
          {t.editAsCode}
        </Button>
      </div>
    </>
  );
}
