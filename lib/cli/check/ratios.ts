import fs from 'node:fs';
import { readRatioFile, unknownPrompts } from '@/lib/domain/project-files/ratio-file';
import { locateFindings } from '@/lib/domain/prompt/compile';
import { decodeUtf8 } from '../sync/folder';
import { type Diagnostic, diagnosticOf, diagnosticsOf } from './diagnostic';

export function checkRatio({ file, id }: { file: string; id: string }, prompts: string[]): Diagnostic[] {
  try {
    const source = decodeUtf8(fs.readFileSync(file));
    const faults = locateFindings(source, unknownPrompts(readRatioFile(source, id), prompts));
    return faults.map((fault) => diagnosticOf(file, 'warning', 'unknown_prompt', fault));
  } catch (error) {
    return diagnosticsOf(file, error);
  }
}
