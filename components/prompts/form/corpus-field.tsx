'use client';

import { ArrowUpRight } from 'lucide-react';
import { hrefTo } from '@/components/api';
import { Field, LinkButton } from '@/components/ui';
import { useForm } from './context';
import { OneOf } from './controls';
import { type Cursor, textOf } from './cursor';
import { Fields } from './fields';

export function CorpusField({ cursor, kind }: { cursor: Cursor; kind: 'examples' | 'knowledge' | 'cases' }) {
  const { t, choices, label, error } = useForm();
  const corpus = kind === 'cases' ? cursor : cursor.at('corpus');
  const id = textOf(corpus);
  const choose = (next: unknown) => (next ? corpus : cursor).set(next);
  return (
    <div className="flex flex-col gap-3">
      <Field label={label(kind)} error={error(corpus)}>
        <div className="flex gap-2">
          <OneOf cursor={{ ...corpus, set: choose }} options={choices[kind]} none={t.none} />
          {id && (
            <LinkButton icon={ArrowUpRight} href={hrefTo('/corpora', id)}>
              {t.open}
            </LinkButton>
          )}
        </div>
      </Field>
      {id && kind !== 'cases' && (
        <Fields cursor={cursor} only={Object.keys(cursor.form.properties ?? {}).filter((key) => key !== 'corpus')} />
      )}
    </div>
  );
}
