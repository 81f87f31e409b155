import { type Fault, Problem } from '@/lib/domain/problem';
import { relPath } from '../files';
import { localize } from '../terminal';

export type Diagnostic = {
  file: string;
  line: number;
  column: number;
  severity: 'error' | 'warning';
  code: string;
  message: string;
  /** The rows that a finding of the quality gate is about: the lines of the first 5,000, and a few in words. */
  lines?: number[];
  samples?: { line: number; sheet?: string; text: string }[];
};

export const diagnosticOf = (
  file: string,
  severity: Diagnostic['severity'],
  code: string,
  { line = 1, column = 1, message }: Fault,
): Diagnostic => ({
  file: relPath(file),
  line,
  column,
  severity,
  code,
  message: localize(message),
});

export function diagnosticsOf(file: string, error: unknown): Diagnostic[] {
  if (!(error instanceof Problem)) throw error;
  const { errors, cause } = error.details;
  return (errors ?? [{ message: cause }]).map((fault) => diagnosticOf(file, 'error', error.code, fault));
}
