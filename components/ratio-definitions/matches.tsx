import Link from 'next/link';
import type { ReactNode } from 'react';
import { findPhrase, type Span } from '@/lib/domain/behaviour/phrase-search';
import { WordList } from '@/lib/domain/detectors/words';
import { readRule } from '@/lib/domain/ratio-definitions/plain-rule';
import { hrefTo } from '../api';
import { useMessages } from '../i18n';
import { PromptName } from '../observed/prompt-name';
import { Badge, RelativeTime } from '../ui';
import type { Counted } from './draft';
import { previewMessages } from './messages';

type Place = 'question' | 'reply';
export type Finder = (text: string, place: Place) => Span[];

const FOUND_IN_REPLY = ['contains', 'says', 'begins', 'beginsExactly', 'ends', 'endsExactly'];

/** Finds what made a text match, where that is some of its words. */
export function finderOf({ words, in: where = 'reply', when }: Counted): Finder {
  const list = words && new WordList(words);
  const rows = (when && readRule(when)?.rows) || [];
  return (text, place) => {
    if (list) return place === where ? list.find(text) : [];
    const tests = place === 'question' ? ['asks'] : FOUND_IN_REPLY;
    return rows.flatMap(({ test, text: wanted = '' }) => {
      const found = tests.includes(test) ? findPhrase(text, wanted) : [];
      return test.startsWith('begins') ? found.slice(0, 1) : test.startsWith('ends') ? found.slice(-1) : found;
    });
  };
}

function Marked({ text, spans }: { text: string; spans: Span[] }) {
  const parts: ReactNode[] = [];
  let at = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= at) continue;
    parts.push(
      text.slice(at, start),
      <mark key={end} className="rounded-xs bg-warn/30 text-ink">
        {text.slice(Math.max(at, start), end)}
      </mark>,
    );
    at = end;
  }
  return [...parts, text.slice(at)];
}

type Match = Record<Place | 'requestId' | 'startedAt' | 'prompt', string> & { isBeforeGuards?: boolean };

/** `besideDraft` opens a turn in another tab. */
export function Matches({ items, find, besideDraft }: { items: Match[]; find?: Finder; besideDraft?: boolean }) {
  const t = useMessages(previewMessages);
  return (
    <ul className="-mx-4 -mb-4 max-h-96 overflow-y-auto empty:hidden lg:max-h-[60dvh]">
      {items.map(({ requestId, startedAt, prompt, question, reply, isBeforeGuards }) => (
        <li key={requestId} className="border-t">
          <Link
            href={hrefTo('/turns', requestId)}
            prefetch={false}
            target={besideDraft ? '_blank' : undefined}
            className="wrap-anywhere flex flex-col gap-0.5 px-4 py-2.5 -outline-offset-2 hover:bg-subtle"
          >
            <span className="text-muted">
              <Marked text={question} spans={find?.(question, 'question') ?? []} />
            </span>
            <span>
              <Marked text={reply} spans={find?.(reply, 'reply') ?? []} />
            </span>
            <span className="flex items-center gap-2 text-faint text-xs">
              <PromptName id={prompt} plain className="truncate" />
              <RelativeTime at={startedAt} />
              {isBeforeGuards && <Badge>{t.beforeGuards}</Badge>}
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
