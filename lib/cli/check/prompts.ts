import fs from 'node:fs';
import { findingOfBuildFailure, pinBundle, type SavedCatalog } from '@/lib/domain/bundle/build';
import { Problem } from '@/lib/domain/problem';
import { type CompiledPrompt, compilePrompt, locateFindings } from '@/lib/domain/prompt/compile';
import type { PromptFinding } from '@/lib/domain/prompt/issues';
import { BUILT_IN_RANGE_IDS } from '@/lib/domain/prompt/sections/ratios';
import { unknownRatios } from '@/lib/domain/prompt/unknown-ratios';
import { unknownVariables } from '@/lib/domain/prompt/warnings';
import { didYouMean } from '@/lib/domain/suggest';
import { decodeUtf8, type LocalFile } from '../sync/folder';
import { type Diagnostic, diagnosticOf, diagnosticsOf } from './diagnostic';

type PromptFile = { id: string; file: string; source: string; version?: CompiledPrompt; faults: Diagnostic[] };

/** A file from outside the project has no id but its own. */
export function compileFile(file: string, id?: string): PromptFile {
  try {
    const source = decodeUtf8(fs.readFileSync(file));
    const version = compilePrompt(source);
    const own = version.prompt.id;
    if (own === (id ?? own)) return { id: own, file, source, version, faults: [] };
    const message = {
      en: `The id is "${own}", but the file's name says "${id}". Make them the same.`,
      zh: `ID 是“${own}”，而文件名对应的是“${id}”，请改为一致。`,
    };
    const faults = locateFindings(source, [{ path: ['id'], message }]).map((fault) =>
      diagnosticOf(file, 'error', 'invalid_prompt', fault),
    );
    return { id: id ?? own, file, source, faults };
  } catch (error) {
    return { id: id ?? file, file, source: '', faults: diagnosticsOf(file, error) };
  }
}

function catalogOf(prompts: Map<string, PromptFile>, corpora: Map<string, LocalFile>): SavedCatalog {
  return {
    prompt: async (id) => prompts.get(id)?.version,
    tagged: async (tags) =>
      [...prompts.values()]
        .filter(({ version }) => tags.every((tag) => version?.prompt.tags.includes(tag)))
        .map(({ id }) => id),
    corpus: async (id) => corpora.get(id)?.digest,
  };
}

/** Compiles and resolves the chosen prompts, and gives the ids of the corpora that they reach. */
export async function checkPrompts(
  chosen: PromptFile[],
  prompts: Map<string, PromptFile>,
  corpora: Map<string, LocalFile>,
  ratios: string[],
) {
  const catalog = catalogOf(prompts, corpora);
  const diagnostics: Diagnostic[] = [];
  const reached = new Set<string>();
  const checked = new Set(chosen);
  for (const { id, file, source, version, faults } of checked) {
    diagnostics.push(...faults);
    if (!version) continue;
    const report = (severity: Diagnostic['severity'], code: string, findings: PromptFinding[]) =>
      diagnostics.push(...locateFindings(source, findings).map((fault) => diagnosticOf(file, severity, code, fault)));
    report('warning', 'unknown_variable', unknownVariables(version));
    for (const finding of unknownRatios(version.prompt, ratios)) {
      // A folder with no ratios may just not have pulled them.
      const isWrong = ratios.length > 0 || didYouMean(String(finding.path[1]), BUILT_IN_RANGE_IDS);
      report(isWrong ? 'error' : 'warning', 'unknown_ratio', [finding]);
    }
    try {
      for (const corpus of Object.keys((await pinBundle(version, catalog)).lock.corpora)) reached.add(corpus);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // A fault is told once, in the file that has it: a prompt that does not compile, or the one with the bad name.
      const { prompt: holder, id: name, key } = error.details.values ?? {};
      const broken = ['examples', 'knowledge', 'cases'].includes(String(key)) ? undefined : prompts.get(String(name));
      const culprit = broken ?? (holder === id || error.code === 'cycle' ? undefined : prompts.get(String(holder)));
      if (culprit) checked.add(culprit);
      else report('error', error.code, [findingOfBuildFailure(error, id)]);
    }
  }
  return { diagnostics, reached };
}
