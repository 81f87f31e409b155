export { reviveComparisons, runComparison } from './comparison';
export { cancelComparison, getComparison, listComparisons, startComparison } from './comparison-operations';
export { getDependencies, getImpact, getLineage, releaseBehind } from './graph-operations';
export { getLeadTime } from './lead-time';
export { getMoment, getRowServed } from './moment-operations';
export { retirePrompts } from './retirement';
export { checkRetirementsNow, keepPrompt, listRetirements } from './retirement-operations';
export {
  changeWriteUp,
  createWriteUp,
  deleteWriteUp,
  draftWriteUp,
  getWriteUp,
  listWriteUps,
} from './write-up-operations';
