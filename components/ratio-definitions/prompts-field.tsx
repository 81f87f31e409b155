import { useState } from 'react';
import { useMessages } from '../i18n';
import { useTrafficOptions } from '../observed/traffic-filter';
import { Checkbox, SearchInput, Segmented } from '../ui';
import type { DraftProps } from './draft';
import { editorMessages } from './messages';

const MOST_UNSEARCHED = 8;

export function PromptsField({ draft: { prompts }, onChange, error }: DraftProps) {
  const t = useMessages(editorMessages);
  const [search, setSearch] = useState('');
  const [first] = useState(prompts ?? []);
  const options = useTrafficOptions(first);
  const found = options.filter(({ label, hint = '' }) =>
    `${label} ${hint}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <>
      <Segmented
        label={t.prompts}
        value={prompts ? 'some' : 'all'}
        onValue={(which) => onChange({ prompts: which === 'some' ? first : undefined })}
        options={[
          { value: 'all', label: t.allPrompts },
          { value: 'some', label: t.onlySome },
        ]}
      />
      {prompts && options.length > MOST_UNSEARCHED && <SearchInput value={search} onValue={setSearch} />}
      {prompts && (
        <div aria-invalid={!!error} className="wrap-anywhere flex max-h-56 flex-col gap-2 overflow-y-auto p-0.5">
          {found.length === 0 && <p className="text-faint">{search ? t.nothingMatches : t.nothingYet}</p>}
          {found.map(({ value, label, hint }) => (
            <Checkbox
              key={value}
              label={label}
              hint={hint}
              checked={prompts.includes(value)}
              onValue={(isOn) =>
                onChange({ prompts: isOn ? [...prompts, value] : prompts.filter((id) => id !== value) })
              }
            />
          ))}
        </div>
      )}
      {error && <p className="text-danger text-xs">{error}</p>}
    </>
  );
}
