import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { operation } from '@/lib/control/base/operation';
import { resolveVersion } from '@/lib/control/core/bundles/build';
import { findingOfBuildFailure } from '@/lib/domain/bundle/build';
import { type Fault, Problem } from '@/lib/domain/problem';
import { type CompiledPrompt, locateFindings } from '@/lib/domain/prompt/compile';
import { allModelsOf } from '@/lib/domain/prompt/dependencies';
import type { PromptFinding } from '@/lib/domain/prompt/issues';
import { promptOutline } from '@/lib/domain/prompt/schema';
import { splitModelName } from '@/lib/domain/prompt/sections/model';
import { Variable, variablesOf } from '@/lib/domain/prompt/variables';
import { unknownVariables } from '@/lib/domain/prompt/warnings';
import type { SchemaNode } from '@/lib/domain/schema-outline';
import { searchedBy } from '@/lib/serving/bundles/load';
import { compileDraft } from '@/lib/serving/bundles/versions';
import { knownProviders } from '@/lib/serving/models/connections';
import { task } from '@/lib/serving/platform/background';
import { checkRanges } from './ranges';
import { LARGE_SOURCE } from './save';

async function unknownProviders(
  db: Transaction,
  project: string,
  { prompt }: CompiledPrompt,
): Promise<PromptFinding[]> {
  const known = new Set(await knownProviders(db, project));
  const named = allModelsOf(prompt).map((name) => splitModelName(name).provider);
  const unknown = new Set(named.filter((id) => !known.has(id)));
  return [...unknown].map((id) => ({
    path: ['model'],
    onKey: true,
    message: {
      en: `The provider "${id}" is not set up, so calls to it will fail. An admin can add it under Settings, Providers.`,
      zh: `尚未配置模型服务“${id}”，调用会失败。请管理员在“设置 → 模型服务”中添加。`,
    },
  }));
}

/** What would stop a release, though not a save. */
async function tryToBuild(db: Transaction, project: string, version: CompiledPrompt) {
  try {
    return { versions: (await resolveVersion(db, project, version)).versions, findings: [] };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { versions: [version], findings: [findingOfBuildFailure(error, version.prompt.id)] };
  }
}

type Checked = { errors: Fault[]; warnings: Fault[]; variables: Variable[]; corpora: string[]; fingerprint?: string };

async function check({ project, source }: { project: string; source: string }, db: Transaction): Promise<Checked> {
  try {
    const version = await compileDraft(db, project, source);
    const idle = await checkRanges(db, project, source, version.prompt);
    const { versions, findings } = await tryToBuild(db, project, version);
    const warnings = [
      ...findings,
      ...(await unknownProviders(db, project, version)),
      ...unknownVariables(version),
      ...idle,
    ];
    return {
      errors: [],
      warnings: locateFindings(source, warnings),
      variables: variablesOf(versions),
      corpora: searchedBy(versions.map(({ prompt }) => prompt)),
      fingerprint: version.fingerprint,
    };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return { errors: error.details.errors ?? [], warnings: [], variables: [], corpora: [] };
  }
}

export const checkLargePrompt = task({ name: 'prompts.check', run: check });

const Faults = z.array(
  z.object({ line: z.int().default(1), column: z.int().default(1), path: z.string().optional(), message: z.string() }),
);

export const checkPrompt = operation({
  name: 'prompts.check',
  summary: 'Check a prompt file without saving it. Errors would stop a save; warnings, a release or a call.',
  route: 'POST /prompt-checks',
  permission: 'project:read',
  input: z.object({ source: z.string() }),
  output: z.object({
    errors: Faults,
    warnings: Faults,
    variables: z.array(Variable),
    corpora: z.array(z.string()).describe('The examples and knowledge that it and its routes use'),
    fingerprint: z.string().optional(),
  }),
  async handler({ source }, { db, project, locale, offload }) {
    const input = { project, source };
    const checked = await (source.length > LARGE_SOURCE ? offload(checkLargePrompt, input) : check(input, db));
    const inWords = (faults: Fault[]) => faults.map((fault) => ({ ...fault, message: fault.message[locale] }));
    return { ...checked, errors: inWords(checked.errors), warnings: inWords(checked.warnings) };
  },
});

export const getPromptSchema = operation({
  name: 'prompts.schema',
  summary: 'The JSON Schema of the prompt file, for editors',
  route: 'GET /prompt-schema',
  permission: 'anyone',
  input: z.object({}),
  output: z.custom<SchemaNode>().meta({ type: 'object' }),
  handler: promptOutline,
});
