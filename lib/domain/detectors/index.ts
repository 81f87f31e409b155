export type { TextFilter } from '../text-filter';
export { EmojiStripper, hasEmoji, stripEmoji } from './emoji';
export { type Language, languageOf } from './language';
export { findPersonalData, maskPersonalData } from './personal';
export { isRepeat } from './repeat';
export { similarity } from './similarity';
export { WordList } from './words';
