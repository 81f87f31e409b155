export { type ContractResult, checkContract, contractNeedsWholeReply, scoreContract } from './check';
export { classifierMessages, defaultRefusal, readClassification } from './classifier';
export { judgeMessages, needsJudge, readJudgement } from './judge';
export { fallbackReply, retryInstruction } from './remedies';
export { Truncator } from './truncate';
