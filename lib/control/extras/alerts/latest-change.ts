import type { Transaction } from '@/lib/adapters/database/client';
import { type Deployment, findInState, findRelease } from '@/lib/control/core/releases/store';
import { diffPrompts } from '@/lib/domain/prompt/diff';
import { differences } from '@/lib/domain/release/changes';
import type { Wording } from '@/lib/domain/wording';
import { joinWordings } from '@/lib/domain/wording';
import { loadDocument } from '@/lib/serving/bundles/versions';

const MOST_LINES = 12;
const LONGEST_LINE = 300;

const bullet = (mark: string, { en, zh }: Wording) => {
  const line = (text: string) => `${mark} ${text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text}`;
  return { en: line(en).toWellFormed(), zh: line(zh).toWellFormed() };
};

function linesOnlyIn(mark: string, text: string, other: string) {
  const others = new Set(other.split('\n'));
  return text.split('\n').flatMap((line) => (others.has(line) ? [] : bullet(mark, { en: line, zh: line })));
}

/** What the latest release changed, in words. A corpus is only named, since its rows may quote customers. */
export async function latestChange(db: Transaction, line: Deployment): Promise<Wording | undefined> {
  const release = (await findInState(db, line, 'canary')) ?? (await findInState(db, line, 'live'));
  if (!release?.baselineId) return;
  const { project } = line;
  const baseline = await findRelease(db, project, release.baselineId);
  const lines: Wording[] = [];
  for (const { kind, id, from, to } of differences(baseline.contents, release.contents)) {
    const [was, is] = [from?.revision ?? '–', to?.revision ?? '–'];
    lines.push(bullet('•', { en: `${id}: revision ${was} → ${is}`, zh: `${id}：修订 ${was} → ${is}` }));
    if (kind !== 'prompt' || !from || !to) continue;
    const [before, after] = [
      await loadDocument(db, project, from.fingerprint),
      await loadDocument(db, project, to.fingerprint),
    ];
    for (const { message, text } of diffPrompts(before, after)) {
      lines.push(bullet('  ·', message));
      if (text)
        lines.push(...linesOnlyIn('    -', text.before, text.after), ...linesOnlyIn('    +', text.after, text.before));
    }
  }
  const heading = { en: `Release #${release.number} changed:`, zh: `发布 #${release.number} 的改动：` };
  return joinWordings(
    [heading, ...lines.slice(0, MOST_LINES), lines.length > MOST_LINES && { en: '…', zh: '…' }],
    '\n',
    '\n',
  );
}
