import type { Transaction } from '@/lib/adapters/database/client';
import { type Deployment, findInState, findRelease } from '@/lib/control/core/releases/store';
import { differences } from '@/lib/domain/release/changes';
import type { Wording } from '@/lib/domain/wording';
import { joinWordings } from '@/lib/domain/wording';
import { diffVersions } from '@/lib/serving/bundles/versions';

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
export async function latestChange(db: Transaction, deployment: Deployment): Promise<Wording | undefined> {
  const release = (await findInState(db, deployment, 'canary')) ?? (await findInState(db, deployment, 'live'));
  if (!release?.baselineId) return;
  const { project } = deployment;
  const baseline = await findRelease(db, project, release.baselineId);
  const lines: Wording[] = [];
  for (const { kind, id, from, to } of differences(baseline.contents, release.contents)) {
    const [was, is] = [from?.revision ?? '–', to?.revision ?? '–'];
    lines.push(bullet('•', { en: `${id}: revision ${was} → ${is}`, zh: `${id}：修订 ${was} → ${is}` }));
    if (kind !== 'prompt' || !from || !to) continue;

    for (const { message, text } of await diffVersions(db, project, from.fingerprint, to.fingerprint)) {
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
