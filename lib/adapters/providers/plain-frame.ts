const TEXT = String.raw`[^"\\\x00-\x1f]*`;
const around = (others: string, field: string) => `\\{(?:(?:${others}),)*${field}(?:,(?:${others}))*\\}`;

const DELTA = around(String.raw`"role":"assistant"|"\w+":null`, `"content":"(${TEXT})"`);
const CHOICE = around(String.raw`"index":0|"\w+":null`, `"delta":${DELTA}`);
const FRAME = around(String.raw`"(?!error)\w+":(?:"${TEXT}"|\d+|null)`, String.raw`"choices":\[${CHOICE}\]`);
const PLAIN_FRAME = new RegExp(`^${FRAME}$`);
const LONGEST = 2000;

/**
 * The text of an OpenAI frame that holds unescaped text and nothing else of note, as nearly all do. Parsing frames
 * is most of a fast stream's cost: docs/performance.md has the gain. Any other frame is left to the parser.
 */
export const plainFrameText = (data: string) => (data.length < LONGEST ? PLAIN_FRAME.exec(data)?.[1] : undefined);
