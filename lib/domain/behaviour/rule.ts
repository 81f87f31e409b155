import type { Finding } from './finding';
import { FORMAT_PATTERNS } from './formats';

export type Rule = { words: string[] } | { when: string };

const matching = (pattern: string): Rule => ({ when: `reply.matches(r'${pattern}')` });

/** The rule of a ratio that watches the finding. Changed figures have none. */
export function ruleOfFinding(finding: Finding): Rule | undefined {
  if (finding.kind === 'phrase') {
    if (finding.pattern) return matching(finding.pattern);
    return { words: [finding.text, ...(finding.spellings ?? [])].map((words) => words.replace(/\s+/g, ' ')) };
  }
  if (finding.kind === 'format') return matching(FORMAT_PATTERNS[finding.format]);
  if (finding.kind !== 'length') return;
  const between = Math.round(Math.sqrt(Math.max(1, finding.live) * Math.max(1, finding.candidate)));
  return { when: `size(reply) ${finding.candidate > finding.live ? '>' : '<'} ${between}` };
}
