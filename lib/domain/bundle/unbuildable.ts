import type { Problem } from '../problem';
import type { Finding } from '../prompt/issues';

/** Why a prompt's bundle cannot be built, placed on the section of its file that holds the name. */
export function findingOfUnbuildable({ message, details: { cause, fix, values } }: Problem, prompt: string): Finding {
  const path = [values?.prompt === prompt ? String(values.key) : 'id'];
  return { path, message: { en: message, zh: cause.zh + (fix?.zh ?? '') }, onKey: true };
}
