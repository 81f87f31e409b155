import type { Field } from '../reading/field';
import type { Reading } from '../reading/reading';

const NOT_TEXT = {
  en: 'A part of this message is not text, and is left out. Callers send images and files in their own messages.',
  zh: '这条消息中不是文字的部分未导入。图片和文件由调用方在自己的消息中发送。',
};

/** A message's content is a text, or a list of parts. */
export function textParts(reading: Reading, content: Field): Field[] {
  return content.items.flatMap((part) => {
    const text = part.text === undefined ? part.get('text') : part;
    if (text.text !== undefined) return text;
    reading.note('left_out', NOT_TEXT, part.place);
    return [];
  });
}
