import { type Document, isScalar } from 'yaml';
import { fingerprint } from '../fingerprint';
import { type Fault, Problem } from '../problem';
import { expectedTypes, type Finding, findingsOf, flatten } from './issues';
import { gatherReferences, type References } from './languages/references';
import { showPath } from './languages/schema-faults';
import { SourceError } from './languages/source-error';
import { Prompt } from './schema';
import { documentOf, nodeAt, offsetInFile, parseYaml, plainText, positionOf } from './yaml-file';

/** A prompt file's content as plain JSON: what is fingerprinted, stored and compared. */
export type PromptDocument = Record<string, unknown>;

export type CompiledPrompt = { prompt: Prompt; document: PromptDocument; fingerprint: string; references: References };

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

/** The order of keys is no part of the fingerprint, so it must not change what is served. */
function inOneOrder(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(inOneOrder);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, inner]) => [key, inOneOrder(inner)]));
}

const parseDocument = (document: PromptDocument) =>
  gatherReferences(() => Prompt.safeParse(inOneOrder(document), { reportInput: true }));

/** Compiles content that was checked when it was saved. */
export function compileDocument(document: PromptDocument): CompiledPrompt {
  const [result, references] = parseDocument(document);
  if (!result.success)
    throw new Error(`The stored prompt "${document.id}" no longer compiles`, { cause: result.error });
  return { prompt: result.data, document, fingerprint: fingerprint('prompt', document), references };
}

function placeIn(text: string, file: Document, { path, message, onKey, offset }: Finding): Fault {
  const { node, key, isExact } = nodeAt(file, path);
  const scalar = isExact && !onKey && isScalar(node) && node.value !== null ? node : undefined;
  const start = (scalar ?? key ?? node)?.range?.[0] ?? 0;
  const at = scalar && offset !== undefined ? offsetInFile(text, scalar, offset) : start;
  return { ...positionOf(text, at), path: showPath(path), message };
}

/** Gives findings about a valid file their lines and columns. */
export function locate(source: string, findings: Finding[]): Fault[] {
  if (!findings.length) return [];
  const text = plainText(source);
  const file = parseYaml(text);
  return findings.slice(0, MOST_FAULTS).map((finding) => placeIn(text, file, finding));
}

function compileFile(text: string, file: Document): CompiledPrompt {
  const document = documentOf(file);
  const [result, references] = parseDocument(document);
  if (result.success)
    return { prompt: result.data, document, fingerprint: fingerprint('prompt', document), references };

  // Where text is expected, `2.10`, `007` and `true` are the text that was typed.
  const issues = flatten(result.error.issues);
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
  const text = plainText(source);
  try {
    return compileFile(text, parseYaml(text));
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    throw invalidPrompt([{ ...positionOf(text, error.offset), message: error.wording }]);
  }
}
