export { describeFigure, describeFinding, textOfFinding } from './describe';
export { findChangesBetween, findChangesInPairs } from './find';
export type { ChangedFigure, Edits, Example, Finding, FormatName, ReplyPair, Sample } from './finding';
export { carriesPhrase, findPhrase, phraseFinder, type Span } from './phrase-search';
export { type Rule, ruleOfFinding } from './rule';
