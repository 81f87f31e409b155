import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import jschardet from 'jschardet';
import { unreadableFile } from '@/lib/domain/corpus/sheet';

const SHORT_BYTES = 1024;
/** The detector's confidence in a few everyday Chinese words is above this, and in an accent or a symbol below. */
const PLAUSIBLE = 0.02;

/** In GB18030, 谢谢 has the bytes that лл has in UTF-8. Nothing in such a file says which was meant, so a person must. */
export function refuseAmbiguousText(bytes: Buffer) {
  if (bytes.length > SHORT_BYTES || !isUtf8(bytes)) return;
  const words = bytes.toString().match(/\P{ASCII}+/gu) ?? [];
  const asUtf8 = words.join(' ');
  // Western accents alone, and whatever holds Chinese, an emoji or a byte order mark, are UTF-8.
  if (!/[\u0100-\u07FF]/.test(asUtf8) || /[\u0800-\uFFFF]/.test(asUtf8)) return;
  const sample = Buffer.from(asUtf8);
  const guesses = jschardet.detectAll(sample, { detectEncodings: ['GB18030', 'windows-1252'], minimumThreshold: 0 });
  if (!guesses.some(({ encoding, confidence }) => encoding === 'GB18030' && confidence >= PLAUSIBLE)) return;
  const asChinese = iconv.decode(sample, 'GB18030');
  throw unreadableFile(
    {
      en: `The file is too short to tell its encoding. It reads "${asChinese}" in GB18030, and "${asUtf8}" in UTF-8.`,
      zh: `文件内容太少，无法确定编码：按 GB18030 读是“${asChinese}”，按 UTF-8 读是“${asUtf8}”。`,
    },
    {
      en: 'Save it as XLSX, or as "CSV UTF-8", which starts with a byte order mark.',
      zh: '请另存为 XLSX，或“CSV UTF-8”（带 BOM）。',
    },
  );
}
