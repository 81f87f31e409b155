// An own ratio's definition as a file, `ratios/<id>.yaml`.
import { Document, isMap, isSeq, visit } from 'yaml';
import { z } from 'zod';
import { isSameValue } from '../merge/fields';
import { isObservedPrompt } from '../observed/ids';
import { parseRequest } from '../parse';
import { type Fault, Problem } from '../problem';
import { invalidPrompt, locateFindings } from '../prompt/compile';
import type { PromptFinding } from '../prompt/issues';
import { SourceError } from '../prompt/languages/source-error';
import { documentOf, normalizeSource, parseYaml, positionOf } from '../prompt/yaml-file';
import { RatioId, RatioSettings } from '../ratio-definitions/definition';
import { didYouMean } from '../suggest';

const FIELDS = Object.keys(RatioSettings.shape) as (keyof RatioSettings)[];
const RatioFile = RatioSettings.safeExtend({ id: z.string().optional() }).strict();

const invalid = (faults: Fault[]) => new Problem(422, 'invalid_ratio', invalidPrompt(faults).details);

/** Every value in the file is text, so `007` and `12.50` are the words that were typed. */
function contentOf(text: string) {
  const file = parseYaml(text);
  if (file.contents && !isMap(file.contents))
    throw new SourceError({
      en: 'A ratio file is a set of keys, such as "words: [refund]".',
      zh: '比率文件由一组键值构成，例如“words: [退款]”。',
    });
  visit(file, {
    Scalar(_, node, parents) {
      const parent = parents.at(-1);
      if (typeof node.value !== 'string' && (node.value !== null || isSeq(parent))) node.value = node.source;
      // It would be one long word, which no reply ever has.
      if (isSeq(parent) && parent.flow && node.type === 'PLAIN' && /[，、]/.test(String(node.value)))
        throw new SourceError(
          {
            en: 'Part the items with ",". If this is one item, put it in quotes.',
            zh: '请用英文逗号“,”分隔各项；如果这本来就是一项，请加上英文引号。',
          },
          node.range?.[0],
        );
    },
  });
  return documentOf(file);
}

function findingsOf(error: unknown): PromptFinding[] {
  if (!(error instanceof Problem)) throw error;
  return (error.details.errors ?? []).map(({ path = '', message }) => ({
    path: path.split('.').flatMap((key) => (/^\d+$/.test(key) ? Number(key) : key || [])),
    onKey: message.en.startsWith('Unknown field'),
    message,
  }));
}

/** `id` is what the file's name says. Throws the Problem `invalid_ratio`, with each fault's line and column. */
export function readRatioFile(source: string, id: string): RatioSettings {
  const text = normalizeSource(source);
  let findings: PromptFinding[];
  try {
    const content = contentOf(text);
    parseRequest(z.object({ id: RatioId }), { id });
    const { id: named = id, ...settings } = parseRequest(RatioFile, content);
    if (named === id) return settings;
    const message = {
      en: `The id is "${named}", but the file's name says "${id}". Make them the same.`,
      zh: `ID 是“${named}”，而文件名对应的是“${id}”，请改为一致。`,
    };
    findings = [{ path: ['id'], message }];
  } catch (error) {
    if (error instanceof SourceError) throw invalid([{ ...positionOf(text, error.offset), message: error.wording }]);
    findings = findingsOf(error);
  }
  throw invalid(locateFindings(text, findings));
}

/** The settings as a file. Where one is given, its comments and the fields that stay the same are kept. */
export function writeRatioFile(settings: RatioSettings, over?: { source: string; settings: RatioSettings }): string {
  const file = over ? parseYaml(normalizeSource(over.source)) : new Document({});
  for (const field of FIELDS) {
    if (isSameValue(settings[field], over?.settings[field])) continue;
    if (settings[field] === undefined) file.delete(field);
    else file.set(field, file.createNode(settings[field]));
  }
  return file.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** Names under `prompts` that are no prompt, so that the ratio would count nothing there. */
export function unknownPrompts({ prompts = [] }: RatioSettings, known: string[]): PromptFinding[] {
  return prompts.flatMap((id, at) => {
    if (known.includes(id) || isObservedPrompt(id)) return [];
    const hint = didYouMean(id, known) ?? { en: '', zh: '' };
    const message = {
      en: `There is no prompt "${id}", so nothing is counted for it.${hint.en}`,
      zh: `没有名为“${id}”的提示词，因此不会统计它。${hint.zh}`,
    };
    return { path: ['prompts', at], message };
  });
}
