import {
  ChartSpline,
  ChevronRight,
  CircleMinus,
  CircleX,
  Info,
  MessageSquareText,
  Plug,
  Puzzle,
  Table2,
} from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { hrefTo, type Output } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { ownRatioHref } from '@/components/known-ratios/use-ratios';
import { Badge, Button, CodeBlock, cn } from '@/components/ui';
import { importMessages } from './messages';

type Result = Output<'POST /imports'>;
type Item = Result['items'][number];
type Note = Result['notes'][number];

const FIRST_SHOWN = 6;
const PLACES_SHOWN = 3;
const TONES = { created: 'ok', revised: 'accent', unchanged: 'neutral', skipped: 'warn' } as const;
const ICONS = {
  prompt: MessageSquareText,
  fragment: Puzzle,
  plugin: Plug,
  ratio: ChartSpline,
  examples: Table2,
  knowledge: Table2,
  cases: Table2,
};
const MARKS = {
  refused: <CircleX className="h-lh text-danger" />,
  left_out: <CircleMinus className="h-lh text-warn" />,
  changed: <Info className="h-lh text-faint" />,
};

function Group({ title, rows }: { title: string; rows: ReactNode[] }) {
  const t = useMessages(importMessages);
  const [showsAll, setShowsAll] = useState(rows.length <= FIRST_SHOWN + 2);
  if (!rows.length) return null;
  return (
    <section aria-label={title}>
      <h3 className="mb-1.5 font-medium">
        {title} <span className="ml-1 font-normal text-faint tabular-nums">{rows.length}</span>
      </h3>
      <ul className="divide-y overflow-hidden rounded-lg border">
        {showsAll ? rows : rows.slice(0, FIRST_SHOWN)}
        {!showsAll && rows.length > FIRST_SHOWN && (
          <li>
            <Button variant="ghost" className="w-full rounded-none" onClick={() => setShowsAll(true)}>
              {t.showAll(rows.length)}
            </Button>
          </li>
        )}
      </ul>
    </section>
  );
}

const ROW = 'flex w-full items-center gap-2.5 px-3 py-2 text-left';

/** Before the import it opens to show what it becomes. After, it is a link. */
function ItemRow({ item, isSaved }: { item: Item; isSaved: boolean }) {
  const t = useMessages(importMessages);
  const [isOpen, setOpen] = useState(false);
  const { kind, id, outcome, revisions, rows, source } = item;
  const Icon = ICONS[kind];
  const facts = [t[kind], rows !== undefined && t.rows(rows), revisions > 1 && t.revisions(revisions)];
  const page = kind === 'ratio' ? ownRatioHref(id) : hrefTo(rows === undefined ? '/prompts' : '/corpora', id);
  const href = isSaved && kind !== 'plugin' && page;
  const line = (
    <>
      <Icon className="text-faint" />
      <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
        <span className={cn('truncate font-medium', href && 'text-accent-ink')}>{id}</span>
        <span className="text-faint text-xs">{facts.filter(Boolean).join(' · ')}</span>
      </span>
      <Badge tone={TONES[outcome]}>{t[outcome]}</Badge>
      <ChevronRight className={cn('text-faint', isOpen && 'rotate-90', !href && !source && 'invisible')} />
    </>
  );
  return (
    <li>
      {href ? (
        <Link href={href} prefetch={false} className={cn(ROW, 'hover:bg-subtle')}>
          {line}
        </Link>
      ) : source ? (
        <button
          type="button"
          aria-expanded={isOpen}
          className={cn(ROW, 'hover:bg-subtle')}
          onClick={() => setOpen(!isOpen)}
        >
          {line}
        </button>
      ) : (
        <div className={ROW}>{line}</div>
      )}
      {isOpen && source && <CodeBlock code={source} wrap className="mx-3 mb-3" />}
    </li>
  );
}

/** One sentence, with every place that it is about. */
function NoteRow({ kind, message, notes }: Pick<Note, 'kind' | 'message'> & { notes: Note[] }) {
  const t = useMessages(importMessages);
  const [showsAll, setShowsAll] = useState(false);
  const places = notes.map(({ file, line, id }) =>
    [file, line && t.line(line), id && !file.includes(id) && `(${id})`].filter(Boolean).join(' '),
  );
  const hidden = showsAll ? 0 : places.length - PLACES_SHOWN;
  return (
    <li className="flex gap-2.5 px-3 py-2">
      {MARKS[kind]}
      <div className="wrap-anywhere min-w-0 flex-1">
        <p>{message}</p>
        <p className="mt-0.5 text-faint text-xs">
          {(hidden > 0 ? places.slice(0, PLACES_SHOWN) : places).join(' · ')}
          {hidden > 0 && (
            <button type="button" className="link ml-2" onClick={() => setShowsAll(true)}>
              {t.morePlaces(hidden)}
            </button>
          )}
        </p>
      </div>
    </li>
  );
}

export function ImportReportView({ result: { items, notes, preview } }: { result: Result }) {
  const t = useMessages(importMessages);
  function group(kind: Note['kind']) {
    const byMessage = new Map<string, Note[]>();
    for (const note of notes)
      if (note.kind === kind && !byMessage.get(note.message)?.push(note)) byMessage.set(note.message, [note]);
    const rows = [...byMessage].map(([message, some]) => <NoteRow key={message} {...{ kind, message }} notes={some} />);
    return <Group title={t[kind]} rows={rows} />;
  }
  const promptsFirst = items.toSorted((a, b) => Number(a.kind !== 'prompt') - Number(b.kind !== 'prompt'));
  const rows = promptsFirst.map((item) => <ItemRow key={`${item.kind} ${item.id}`} item={item} isSaved={!preview} />);
  return (
    <>
      {group('refused')}
      <Group title={t.carried} rows={rows} />
      {group('left_out')}
      {group('changed')}
    </>
  );
}
