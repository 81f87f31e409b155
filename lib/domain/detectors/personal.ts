export const PERSONAL_KINDS = ['phone', 'id', 'card', 'email'] as const;
export type PersonalKind = (typeof PERSONAL_KINDS)[number];
type PersonalData = { kind: PersonalKind; start: number; end: number };

const ID_WEIGHTS = [7, 9, 10, 5, 8, 4, 2, 1, 6, 3, 7, 9, 10, 5, 8, 4, 2];
const LOOKS_LIKE_ID = /^[1-8]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{3}[\dX]$/i;
const LOOKS_LIKE_CARD = /^(?:3[47]\d{13}|3[0689]\d{12}|(?:4\d|5[1-5]|2[2-7]|35|6\d)\d{14}|6\d{16,18})$/;

const passesIdCheck = (id: string) =>
  '10X98765432'[ID_WEIGHTS.reduce((sum, weight, at) => sum + weight * Number(id[at]), 0) % 11] ===
  id[17]?.toUpperCase();

function passesLuhn(digits: string): boolean {
  const values = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 ? 2 : 1));
  return values.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

/** What the words just before a number say that it is. */
const labelled = (names: string) => new RegExp(`(?:${names})(?:[^\\d,，;；。.]|\\.(?<=no\\.)){0,14}$`, 'i');
const CALLED_PHONE = labelled(
  '电话|手机|致电|联系|号码|phone|mobile|\\bcell|\\btel\\b|\\bcall|whatsapp|contact|\\bmy (?:number|no)\\b',
);
const CALLED_ID = labelled('身份证|证件');
const CALLED_CARD = labelled('卡号|银行卡|信用卡|\\bcard');
const namedBy = (names: string) =>
  new RegExp(`(?:${names})(?:号码?|编号|\\s|id|number|no\\.?|is|[是为:：#"'_-])*$`, 'i');
const CALLED_ORDER = namedBy('订单id|单号|运单|编号|货号|流水|order|tracking|invoice|sku|\\bref');
/** People ask after a parcel or an order by their mobile number as often as by its own. */
const CALLED_PARCEL = namedBy('快递|订单');

/** What stands between the numbers of a list. */
const AND = /^ ?(?:[,，、;；/]|或者?|和|or|and)? ?$/;

const GAP = '(?: ?(?:[.·/_,，、~～]|--?) ?| {1,2})?';
const MOBILE = `(?:(?:\\(\\+?86\\)|(?:\\+|00)?86)[ .-]?|0)?1(?: [3-9](?: \\d){9}|[3-9]\\d(?:${GAP}\\d{4}${GAP}\\d{4}|\\d[ -]\\d{3}[ -]\\d{4}|\\d[ -]\\d{4}[ -]\\d{3}|[ -]\\d{3}[ -]\\d{5}|\\d\\d[ -]\\d{6}))`;

/** Letters that a number of any kind may follow. Capitals otherwise make it part of a code, such as SF1234567890123. */
const LEAD =
  '(?<![a-z])(?:v|[vw]x?|vx?in|weixin|wechat|whatsapp|qq|tel|ph(?:one)?|mob(?:ile)?|call|card|id|zfb|dh|sj)_?';
const AFTER_LEAD = new RegExp(`(?:^|[^a-z_]|${LEAD})$`, 'i');
/** A word or a name, as in Tom13912345678. */
const AFTER_WORD = /(?<![A-Za-z\d])[A-Za-z][a-z]{2,}_?$/;
/** A number may follow the "1." of a list, or another number. No mobile starts with 140 to 144, so 3.14… is a decimal. */
const BEGINS = `(?:(?<![a-z\\d_]|\\d[.-])|(?<=${LEAD}|[a-z]{3}_?)|(?<=(?<![\\d.]|": ?)[1-9]\\d?\\.|\\d{11}[.-])(?!14[0-4])(?=${MOBILE}|\\d{16}))`;
const ENDS = '(?![a-z\\d_@]|\\.\\d)';

const NUMBER = new RegExp(
  `(?=[\\d+(])${BEGINS}(?:(?:${[
    '\\d{17}[\\dx]|\\d{6}[ -]\\d{8}[ -]\\d{3}[\\dx]|\\d{6} \\d{4} \\d{4} \\d{3}[\\dx]',
    '\\d{4}(?:(?: {1,2}|[.-])\\d{4}){3}(?:[ .-]\\d{3}(?!\\d))?|\\d{4}[ -]\\d{6}[ -]\\d{4,5}',
  ].join('|')})${ENDS}|(?<mobile>${MOBILE})(?![\\d_]|[a-z]+[\\d_]|\\.(?!1[3-9]\\d{9})\\d)|(?:${[
    '(?<phone>0(?:10|2\\d)[2-9]\\d{7}|(?:0\\d{2,3}[ -]|\\(0\\d{2,3}\\) ?)\\d{3,4}[ -]?\\d{4}|(?:\\+?1[ .-])?(?:\\(\\d{3}\\) ?|\\d{3}[.-])\\d{3}[.-]\\d{4}|\\+[1-9]\\d{0,2}[ -]?\\d(?:[ -]?\\d){6,11})',
    '(?<ssn>\\d{3}-\\d\\d-\\d{4})',
    '\\d{3} \\d{3} \\d{4}|\\d{5} \\d{5,6}|\\d{7,19}',
  ].join('|')})${ENDS})`,
  'gi',
);
const EMAIL = /(?<![\w.+-])[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,4}\.[a-z]{2,12}/gi;

function kindOf(match: RegExpExecArray, before: string, followsPhone: boolean): PersonalKind | undefined {
  const digits = match[0].replace(/[^\dXx]/g, '');
  if (LOOKS_LIKE_ID.test(digits) && passesIdCheck(digits)) return 'id';
  // An order number may look like anything, and the bot needs it to help.
  if (CALLED_ORDER.test(before)) return;
  const isCard = LOOKS_LIKE_CARD.test(digits) && passesLuhn(digits);
  if (!AFTER_LEAD.test(before) && !(AFTER_WORD.test(before) && (match.groups?.mobile || isCard))) return;
  if (match.groups?.mobile || match.groups?.phone) return 'phone';
  if (CALLED_PARCEL.test(before)) return;
  if (match.groups?.ssn || LOOKS_LIKE_ID.test(digits) || (digits.length >= 15 && CALLED_ID.test(before))) return 'id';
  if (isCard || (digits.length >= 13 && CALLED_CARD.test(before))) return 'card';
  if (digits.length <= 12 && (followsPhone || CALLED_PHONE.test(before)) && !/^[48]00\d{7}$/.test(digits))
    return 'phone';
  if (/^[6-9]\d{9}$/.test(digits) && !/^800/.test(digits)) return 'phone';
}

/** Dictation writes a number out in characters, with 幺 for 1. */
const DIGIT_NAMES = '零一二三四五六七八九〇幺';
const DICTATED = new RegExp(`[${DIGIT_NAMES}]{11,}`, 'g');
const HAS_CLUE = new RegExp(`[\\d０-９]{3}|(?:\\d ){10}|[@＠]|${DICTATED.source}`);
const DIGIT = new RegExp(`[\\d０-９XxＸｘ${DIGIT_NAMES}]`, 'g');

/** Keeps the length. In a tool's JSON, a line break or a Chinese character before a number ends in a letter or a digit. */
const narrow = (text: string) =>
  text
    .replace(/[０-９＋－．／（）Ｘｘ＠\u3000\u00a0]/g, (wide) => wide.normalize('NFKC'))
    .replace(/[\u2010-\u2015]/g, '-')
    .replace(/[\t\u200b-\u200f\u2060\ufeff]/g, ' ')
    .replace(DICTATED, (names) => names.replace(/./g, (name) => String(DIGIT_NAMES.indexOf(name) % 10)))
    .replace(/\\(?:[nrt]|u[\da-f]{4})/gi, (escaped) => ' '.repeat(escaped.length));

/** Phone, identity and card numbers and email addresses, in the order of the text. */
export function findPersonalData(text: string, kinds: readonly PersonalKind[] = PERSONAL_KINDS): PersonalData[] {
  if (!HAS_CLUE.test(text)) return [];
  const plain = narrow(text);
  const span = (kind: PersonalKind, { index, 0: match }: RegExpExecArray) => ({
    kind,
    start: index,
    end: index + match.length,
  });
  const found =
    kinds.includes('email') && plain.includes('@')
      ? Array.from(plain.matchAll(EMAIL), (match) => span('email', match))
      : [];
  let phoneEnd: number | undefined;
  for (const match of plain.matchAll(NUMBER)) {
    const followsPhone = phoneEnd !== undefined && AND.test(plain.slice(phoneEnd, match.index));
    const kind = kindOf(match, plain.slice(Math.max(0, match.index - 30), match.index), followsPhone);
    phoneEnd = kind === 'phone' ? match.index + match[0].length : undefined;
    if (kind && kinds.includes(kind)) found.push(span(kind, match));
  }
  return found.sort((a, b) => a.start - b.start || b.end - a.end);
}

/** Keeps a number's last four digits, so that people can still tell which one was meant. */
function mask(kind: PersonalKind, value: string): string {
  if (kind === 'email') return value.replace(/^[^@＠]+/, '***');
  const shown = kind === 'id' ? 0 : 4;
  const hidden = value.length - shown;
  return value.slice(0, hidden).replace(DIGIT, '*') + value.slice(hidden);
}

export function maskPersonalData(text: string, kinds?: readonly PersonalKind[]): string {
  let out = '';
  let at = 0;
  for (const { kind, start, end } of findPersonalData(text, kinds)) {
    if (start < at) continue;
    out += text.slice(at, start) + mask(kind, text.slice(start, end));
    at = end;
  }
  return out + text.slice(at);
}
