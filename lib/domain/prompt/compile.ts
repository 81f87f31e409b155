import { type Document, isScalar } from 'yaml';
import { fingerprint } from '../fingerprint';
import { type Fault, Problem } from '../problem';
import { formatFieldPath } from '../schema-faults';
import { expectedTypes, flattenIssues } from '../validation';
import { findingsOf, type PromptFinding } from './issues';
import { gatherReferences, type References } from './languages/references';
import { SourceError } from './languages/source-error';
import {
  applyPropertyOrder,
  asServed,
  type PropertyOrder,
  splitOrder,
  withOrder,
  writtenOrder,
} from './property-order';
import { Prompt } from './schema';
import { documentOf, nodeAt, normalizeSource, offsetInFile, parseYaml, positionOf } from './yaml-file';

/** A prompt file's content as plain JSON: what is fingerprinted, stored and compared. */
export type PromptDocument = Record<string, unknown>;

export type Version = { document: PromptDocument; fingerprint: string };
export type CompiledPrompt = Version & { prompt: Prompt; references: References };

const MOST_FAULTS = 20;

export function invalidPrompt(errors: Fault[]): Problem {
  const [{ line, column, message }] = errors as [Fault];
  const more = errors.length - 1;
  return new Problem(422, 'invalid_prompt', {
    cause: {
      en: `Line ${line}, column ${column}: ${message.en}${more ? ` (And ${more} more.)` : ''}`,
      zh: `第 ${line} 行第 ${column} 列：${message.zh}${more ? `（另有 ${more} 处）` : ''}`,
    },
    errors,
  });
}

const versionOf = (document: PromptDocument): Version => ({ document, fingerprint: fingerprint('prompt', document) });

function parseContent(content: PromptDocument, order: PropertyOrder | undefined) {
  const parsed = Prompt.safeParse(asServed(content, order), { reportInput: true });
  // Parsing copies objects, which puts names such as "1" first again.
  if (order && parsed.success) applyPropertyOrder(parsed.data, order);
  return parsed;
}

/** Compiles content that was checked when it was saved. */
export function compileDocument(document: PromptDocument): CompiledPrompt {
  const { content, order } = splitOrder(document);
  const result = parseContent(content, order);
  if (!result.success)
    throw new Error(`The stored prompt "${document.id}" no longer compiles`, { cause: result.error });
  return { prompt: result.data, references: gatherReferences(result.data), ...versionOf(document) };
}

function placeIn(text: string, file: Document, { path, message, onKey, offset }: PromptFinding): Fault {
  const { node, key, isExact } = nodeAt(file, path);
  const scalar = isExact && !onKey && isScalar(node) && node.value !== null ? node : undefined;
  const start = (scalar ?? key ?? node)?.range?.[0] ?? 0;
  const at = scalar && offset !== undefined ? offsetInFile(text, scalar, offset) : start;
  return { ...positionOf(text, at), path: formatFieldPath(path), message };
}

/** Gives findings about a valid file their lines and columns. */
export function locateFindings(source: string, findings: PromptFinding[]): Fault[] {
  if (!findings.length) return [];
  const text = normalizeSource(source);
  const file = parseYaml(text);
  return findings.slice(0, MOST_FAULTS).map((finding) => placeIn(text, file, finding));
}

function compileFile(text: string, file: Document): CompiledPrompt {
  const content = documentOf(file);
  const order = writtenOrder(content);
  const result = parseContent(content, order);
  if (result.success)
    return { prompt: result.data, references: gatherReferences(result.data), ...versionOf(withOrder(content, order)) };

  // Where text is expected, `2.10`, `007` and `true` are the text that was typed.
  const issues = flattenIssues(result.error.issues);
  let retyped = false;
  for (const issue of issues.filter((each) => expectedTypes(each).includes('string'))) {
    const { node, isExact } = nodeAt(file, issue.path);
    if (!isExact || !isScalar(node) || node.value === null || typeof node.value === 'string') continue;
    node.value = node.source;
    retyped = true;
  }
  if (retyped) return compileFile(text, file);

  const faults = issues
    .slice(0, MOST_FAULTS)
    .flatMap(findingsOf)
    .slice(0, MOST_FAULTS)
    .map((finding) => placeIn(text, file, finding));
  throw invalidPrompt(faults.sort((a, b) => Number(a.line) - Number(b.line)));
}

/** Throws the Problem `invalid_prompt`, with each fault's line and column. */
export function compilePrompt(source: string): CompiledPrompt {
  const text = normalizeSource(source);
  try {
    return compileFile(text, parseYaml(text));
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    throw invalidPrompt([{ ...positionOf(text, error.offset), message: error.wording }]);
  }
}

/** The fingerprint that Reins 0.1.0, which kept no order of properties, gave the same file. Nothing if it is the same. */
export function unorderedFingerprint({ document }: Version): string | undefined {
  const { content, order } = splitOrder(document);
  return order && versionOf(content).fingerprint;
}

/** A file that says what an earlier revision said is that revision's version, even one that kept no order. */
export function versionAfter<Given extends Version>(
  earlier: { source: string; fingerprint: string } | null | undefined,
  version: Given,
): Given | CompiledPrompt {
  if (!earlier || earlier.fingerprint !== unorderedFingerprint(version)) return version;
  const isSame = compilePrompt(earlier.source).fingerprint === version.fingerprint;
  return isSame ? compileDocument(splitOrder(version.document).content) : version;
}
