import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { modelsOf } from '@/lib/domain/prompt/sections/model';
import { findPin } from '@/lib/domain/release/changes';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import type { Selection } from './figures';

/** What people call a bundle. */
export const BundleName = z.object({
  bundle: z.string(),
  prompt: z.string(),
  release: z.int().optional().describe('The number of its latest release'),
  version: z.string().optional().describe("The prompt's own label"),
  models: z.array(z.string()).optional().describe('The models that its prompt can call'),
});

function promptOf(db: Database, { project, prompt, contents }: Release): Promise<Prompt> {
  return loadPrompt(db, project, findPin(contents, 'prompt', prompt)?.fingerprint ?? '');
}

export async function nameBundles(db: Database, { project, environment }: Selection, rows: { bundle?: string }[]) {
  const bundles = [...new Set(rows.flatMap(({ bundle }) => bundle ?? []))];
  const releases = await db.release.findMany({
    where: { project, environment, bundle: { in: bundles }, startedAt: { not: null } },
    orderBy: { number: 'asc' },
  });
  const names = new Map<string, z.infer<typeof BundleName>>();
  for (const release of releases) {
    const { bundle, prompt, number } = release;
    const { version, model } = await promptOf(db, release);
    names.set(bundle, { bundle, prompt, release: number, version, models: modelsOf(model) });
  }
  return names;
}

/** The ranges that the prompt accepts, when the selection is about one prompt. */
export async function acceptedRanges(db: Database, { project, environment, prompt, bundle }: Selection) {
  const releases = await db.release.findMany({
    where: { project, environment, prompt, ...(bundle ? { bundle } : { state: 'live' }) },
    orderBy: [{ environment: 'asc' }, { number: 'desc' }],
  });
  const [first] = releases;
  if (!first || releases.some((release) => release.prompt !== first.prompt)) return {};
  return (await promptOf(db, first)).ratios ?? {};
}
