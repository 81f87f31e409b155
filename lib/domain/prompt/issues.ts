import type { z } from 'zod';
import { demandOnField, formatFieldPath } from '../schema-faults';
import { fieldsAt } from '../schema-outline';
import { didYouMean } from '../suggest';
import { demandOf, namesAt } from '../validation';
import type { Wording } from '../wording';
import { promptOutline } from './schema';

type Issue = z.core.$ZodIssue;

/** A fault at a path of the document: on its key, or `offset` characters into its text. */
export type PromptFinding = { path: PropertyKey[]; message: Wording; onKey?: boolean; offset?: number };

function unknownKey(path: PropertyKey[], key: string): PromptFinding {
  const known = namesAt(promptOutline(), path).filter((name) => name !== key);
  const home = [...fieldsAt(promptOutline(), []).keys()].find(
    (section) => section !== path[0] && fieldsAt(promptOutline(), [section]).has(key),
  );
  const moved = home && { en: ` It belongs under "${home}".`, zh: `它应该写在“${home}”下面。` };
  const listed = known.length
    ? { en: ` The keys here are: ${known.join(', ')}.`, zh: `这里可用的键有：${known.join('、')}。` }
    : { en: ' Remove it.', zh: '请删除它。' };
  const hint = didYouMean(key, known) ?? (moved || listed);
  return {
    path: [...path, key],
    onKey: true,
    message: { en: `Unknown key "${key}".${hint.en}`, zh: `无法识别“${key}”。${hint.zh}` },
  };
}

export function findingsOf(issue: Issue): PromptFinding[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') return issue.keys.slice(0, 20).map((key) => unknownKey(path, key));
  if (issue.code === 'custom' && issue.params?.wording)
    return [{ path, message: issue.params.wording, offset: issue.params.offset }];
  const { en, zh } = demandOnField(formatFieldPath(path), demandOf(issue));
  return [{ path, message: { en: `${en}.`, zh: `${zh}。` } }];
}
