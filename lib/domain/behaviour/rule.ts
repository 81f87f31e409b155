import type { Finding } from './finding';
import { FORMAT_PATTERNS } from './formats';

export type Rule = { words: string[] } | { when: string };

/** The rule of a ratio that watches the finding. Changed figures have none. */
export function ruleOfFinding(finding: Finding): Rule | undefined {
  if (finding.kind === 'phrase') return { words: [finding.text] };
  if (finding.kind === 'format') return { when: `reply.matches(r'${FORMAT_PATTERNS[finding.format]}')` };
  if (finding.kind !== 'length') return;
  const between = Math.round(Math.sqrt(Math.max(1, finding.live) * Math.max(1, finding.candidate)));
  return { when: `size(reply) ${finding.candidate > finding.live ? '>' : '<'} ${between}` };
}
