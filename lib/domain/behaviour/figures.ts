import { isCommon } from './common-words';
import type { Span } from './phrase-search';
import { NUMBER_WORDS, numberOf, powerOf, UNITS } from './units';

/** A number, date, time, phone number or link in a text. */
export type Figure = Span & {
  /** Such as 'yuan', 'date' or 'link'. Empty for a bare number. */
  kind: string;
  /** The same for every spelling. A part is undefined where the text leaves it out, as a date may its year. */
  value: (string | number | undefined)[];
  /** Its digits alone, as a spreadsheet's cell would hold them. */
  amount?: number;
};

type Groups = Record<string, string | undefined>;
type Reader = { pattern: string; read(groups: Groups, text: string): Omit<Figure, keyof Span> | undefined };

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const MONTH =
  '(?:january|february|march|april|may|june|july|august|september|october|november|december|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\\b\\.?)';
const NUMBER = String.raw`(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?`;
const UNIT = [...UNITS.keys()]
  .filter((name) => !/^[¥$£₹]|^us\$|^rs/.test(name))
  .sort((a, b) => b.length - a.length)
  .map((name) => (/[a-z]$/.test(name) ? `${name}(?![a-z])` : name))
  .join('|');
const SPELT = `[一二两三四五六七八九十][零一二两三四五六七八九十百千]{0,6}(?=[元天折]|块钱|小时|分钟|个(?:月|工作日|小时))|(?<![a-z-])(?:${Object.keys(NUMBER_WORDS).join('|')})(?=[ -](?:business |working )?(?:minute|hour|day|week|month|year|dollar))`;

const optional = (digits?: string) => (digits ? Number(digits) : undefined);

function date({ before, year, month, day }: Groups) {
  const named = MONTHS.indexOf(month?.slice(0, 3).toLowerCase() ?? '') + 1;
  return { kind: 'date', value: [optional(before ? `-${year}` : year), named || optional(month), optional(day)] };
}

function time({ hour, minute, half, part }: Groups) {
  const isLate = Number(hour) > 12 || (part ? /p|下午|晚/i.test(part) : undefined);
  return { kind: 'time', value: [Number(hour) % 12, half ? 30 : Number(minute ?? 0), isLate?.toString()] };
}

function quantity({ sign, minus, low, high, power, unit, noun }: Groups) {
  const known = UNITS.get((sign ?? unit ?? '').toLowerCase());
  const sized = (text: string) => Number((numberOf(text) * powerOf(power) * (known?.size ?? 1)).toPrecision(15));
  const value = [(minus ? -1 : 1) * sized(low ?? ''), sized(high ?? low ?? '')];
  const counted = noun && !isCommon(noun.toLowerCase()) ? noun.toLowerCase().replace(/s$/, '') : '';
  return { kind: known?.kind ?? counted, value, amount: high ? undefined : numberOf(low ?? '') };
}

/** The first that matches at a place reads it. One that reads nothing only steps over its match. */
const READERS: Reader[] = [
  {
    pattern: String.raw`(?:https?://|www\.)[!#-&*-;=?-Z_a-z~]{0,500}[\w/=]|\b[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}|\b(?:[a-z\d-]{1,63}\.){1,4}(?:com|cn|net|org|io)\b(?:/[\w/?=&%-]{0,500})?`,
    read: (_, text) => ({
      kind: text.includes('@') ? 'email' : 'link',
      value: [
        text.replace(/^(?:https?:\/\/)?(?:www\.)?([^/]*)/i, (_all, host) => host.toLowerCase()).replace(/\/$/, ''),
      ],
    }),
  },
  // The numbering of a list, steps and notes, and the digits in a name.
  {
    pattern: String.raw`(?<=(?:^|[\n\f。!?;:]|\. )[ \t*#]{0,6})\d\d?(?:[)、]|\.(?!\d))(?= ?[^\s\d])|[([]\d\d?[)\]]|(?:step|option|步骤|方案|方法) ?\d\d?(?!\d)|第 ?\d\d? ?[步点条]|(?<=[a-z]-?)(?<!rmb|usd|cny|rs)\d+(?:\.\d+)*`,
    read: () => undefined,
  },
  { pattern: String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?!\d)`, read: date },
  { pattern: String.raw`(?:(?<year>\d{3,4}) ?年 ?)?(?<month>\d\d?) ?月(?: ?(?<day>\d\d?) ?[日号])?`, read: date },
  { pattern: String.raw`(?:公元(?<before>前)? ?|(?=1\d{3}|20\d\d))(?<year>\d{1,4}) ?年(?! ?\d\d? ?月)`, read: date },
  { pattern: String.raw`\b(?<month>${MONTH}) (?<day>\d\d?)(?:st|nd|rd|th)?\b(?:,? (?<year>\d{4}))?`, read: date },
  { pattern: String.raw`(?<day>\d\d?)(?:st|nd|rd|th)? (?<month>${MONTH})(?![a-z])(?:,? (?<year>\d{4}))?`, read: date },
  { pattern: String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d))? ?(?<part>[ap]m\b|[ap]\.m\.)`, read: time },
  {
    pattern: String.raw`(?<part>[上下]午|[早晚]上?|凌晨)? ?(?<hour>\d\d?)(?::(?=\d\d)|点)(?:(?<minute>\d\d)分?|(?<half>半))?`,
    read: time,
  },
  {
    pattern: String.raw`(?:\+\d{1,3}[ -]?)?(?:(?:\(\d{3,4}\) ?|\d{3,4}[ -])\d{3,4}[ -]?\d{3,4}|[01]\d{9,11}|[48]00\d{7}|\d{10}|\d{3}-\d{4})(?!\d| ?(?:${UNIT}))`,
    read: (_, text) => ({ kind: 'phone', value: [text.replace(/\D/g, '').slice(-10)] }),
  },
  {
    pattern: String.raw`(?:(?<sign>us\$|[¥$€£₹]|\b(?:rmb|usd|cny|rs\.?)) ?)?(?<minus>(?<![\w-])-(?=[\d.]+ ?[度℃°]))?(?<low>${NUMBER}|${SPELT})(?: ?(?:[-~–至到]|to) ?[¥$€£]?(?<high>${NUMBER}))?(?: ?(?<power>[万亿]|千(?![米克])|(?:k|million|billion)\b))?(?:[ -]?(?<unit>${UNIT})|(?= (?<noun>[a-z]{3,20})\b))?`,
    read: quantity,
  },
];

const ANY = new RegExp(READERS.map(({ pattern }) => `(${pattern.replace(/\(\?<\w+>/g, '(?:')})`).join('|'), 'gi');
const EXACT = READERS.map(({ pattern }) => new RegExp(pattern, 'iy'));
const MAY_HOLD_ONE = new RegExp(String.raw`[\d０-９@]|://|www\.|\.(?:com|cn|net|org|io)|${SPELT}`, 'i');

/** Letters and signs in one width. Each stays in its place. A Chinese comma parts two numbers, so it stays wide. */
const narrow = (text: string) =>
  text.replace(/[！-＋－-～￥]|(?<=[０-９])，(?=[０-９]{3})/g, (wide) => wide.normalize('NFKC'));

/** The first `most` figures of a text. */
export function figuresIn(written: string, most = 60): Figure[] {
  if (!MAY_HOLD_ONE.test(written)) return [];
  const [text, figures] = [narrow(written), [] as Figure[]];
  for (const match of text.matchAll(ANY)) {
    const which = match.findIndex((group, at) => at && group !== undefined) - 1;
    const exact = EXACT[which] as RegExp;
    exact.lastIndex = match.index;
    const figure = READERS[which]?.read(exact.exec(text)?.groups ?? {}, match[0]);
    const end = match.index + match[0].length;
    if (figure && figures.push({ ...figure, start: end - match[0].trimStart().length, end }) >= most) break;
  }
  return figures;
}

export const isSameValue = (a: Figure, b: Figure): boolean =>
  a.kind === b.kind
    ? a.value.every((part, at) => part === undefined || b.value[at] === undefined || part === b.value[at])
    : a.amount !== undefined && a.amount === b.amount && (!a.kind || !b.kind);
