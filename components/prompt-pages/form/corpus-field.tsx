import { ArrowUpRight, SlidersHorizontal } from 'lucide-react';
import { hrefTo } from '@/components/api';
import { Button, FormField, LinkButton, Popover } from '@/components/ui';
import { useForm } from './context';
import { OneOf } from './controls';
import { type Cursor, cursorText } from './cursor';
import { ObjectEditor } from './fields';

export function CorpusField({ cursor, kind }: { cursor: Cursor; kind: 'examples' | 'knowledge' | 'cases' }) {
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
