import { RatioName } from './ratio';

/** The names of other figures, alerts and measures, which share their lists with the ratios. `new` is the editor's address. */
const OTHER_FIGURES = `blocked breaker clicked completed cost drift duration escalated failing incomplete inputTokens new
  outputTokens passed quality rating recording repeatQuestion replica slow thumbsDown trueCompletion unsupported`;

export const RATIO_ID = /^[\p{L}\p{N}][\p{L}\p{N}\p{M}_-]{0,63}$/u;

/** Ids become the keys of objects, so what every object has is taken too. */
export const isTakenId = (id: string) =>
  [...RatioName.options, ...OTHER_FIGURES.split(/\s+/)].includes(id) || id in Object.prototype;
