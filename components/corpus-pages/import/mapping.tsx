import type { Output } from '@/components/api';
import { useColumnName } from '@/components/corpora/names';
import { useMessages } from '@/components/i18n';
import { Callout, Checkbox, cn, Select } from '@/components/ui';
import type { Choices } from '@/lib/domain/corpus/mapping';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { corpusImportMessages } from './messages';

export type ImportPreviewOutput = Output<'POST /corpora/{id}/import/preview'>;
type Props = { preview: ImportPreviewOutput; kind: CorpusKind; choices: Choices; onChoices(choices: Choices): void };

/** How the file is read: its sheets, its headings, and the part that each column plays. */
export function ColumnMappingForm({ preview, kind, choices, onChoices }: Props) {
  const t = useMessages(corpusImportMessages);
  const nameOf = useColumnName(kind);
  const { sheets, header, columns, input, output } = preview;
  const partOf = (name: string) => (name === input ? 'input' : name === output ? 'output' : '');

  /** The column that played this part takes the other's old one, so there is always an input. */
  function assign(name: string, part: string) {
    const spare = columns.find((column) => !partOf(column.name))?.name;
    const [nextInput, nextOutput] = {
      input: [name, name === output ? input : output],
      output: [name === input ? output || spare : input, name],
    }[part] ?? [name === input ? spare : input, name === output ? '' : output];
    if (nextInput) onChoices({ ...choices, input: nextInput, output: nextOutput || '-' });
  }

  function chooseSheet(name: string, used: boolean) {
    const chosen = sheets.filter((sheet) => (sheet.name === name ? used : sheet.used));
    onChoices({ sheet: chosen.map((sheet) => sheet.name).join('/') || name });
  }

  const headerRows = [...new Set([1, 2, 3, 4, 5, 6, header || 1])].map((row) => ({
    value: String(row),
    label: t.inRow(row),
  }));
  return (
    <section className="flex flex-col gap-2">
      {sheets.length > 1 && (
        <div className="mb-2 flex flex-wrap items-center gap-x-4 gap-y-2">
          <h3 className="font-medium">{t.sheets}</h3>
          {sheets.map(({ name, used }) => (
            <Checkbox key={name} label={name} checked={used} onValue={(checked) => chooseSheet(name, checked)} />
          ))}
        </div>
      )}
      <div className="flex items-center justify-between gap-3">
        <h3 className="font-medium">{t.columns}</h3>
        {header !== null && (
          <Select
            label={t.headerRow}
            value={String(header)}
            onValue={(row) => onChoices({ sheet: choices.sheet, header: Number(row) })}
            options={[...headerRows, { value: '0', label: t.noHeader }]}
          />
        )}
      </div>
      {preview.isGuess && <Callout tone="warn">{t.guessed}</Callout>}
      <div className="flex divide-x overflow-x-auto rounded-lg border">
        {columns.map(({ name, sample }) => (
          <div
            key={name}
            className={cn('w-0 divide-y', partOf(name) ? 'min-w-48 flex-2' : 'min-w-36 flex-1 text-muted')}
          >
            <div className="flex flex-col gap-1.5 bg-subtle p-2">
              <span className="truncate px-0.5 font-medium">{name}</span>
              <Select
                label={t.roleOf(name)}
                className="w-full"
                value={partOf(name)}
                onValue={(part) => assign(name, part)}
                options={[
                  { value: 'input', label: nameOf('input') },
                  { value: 'output', label: nameOf('output') },
                  { value: '', label: t.keep },
                ]}
              />
            </div>
            {[...sample.entries()].map(([at, cell]) => (
              <p key={at} className="h-8 truncate px-2.5 leading-8">
                {cell}
              </p>
            ))}
          </div>
        ))}
      </div>
    </section>
  );
}
