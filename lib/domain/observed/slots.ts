import { findPersonalData } from '../detectors/personal';
import { align } from './align';
import type { Range } from './blocks';
import { AFTER_A_NAME, charactersOf, namesIn, type Reading, textBefore } from './reading';
import { announcesPerson } from './spans';
import { ORDER, ORDER_ZH, PERSON, PERSON_ZH } from './words';

export const BEFORE_ORDER = new RegExp(
  `(?:\\b(?:${ORDER})|${ORDER_ZH})(?:[ _]?(?:number|no\\.?|id|is)|[\\s:：=#*"是为])*$`,
  'i',
);
const ABOUT_A_PERSON = new RegExp(
  `(?:${PERSON}|${PERSON_ZH}|profile|history|memory|account|order|cart|订单|历史)[^\\n.。]{0,24}\\s*$`,
  'i',
);
/** The date of a policy, an event or an example, and not of the call. */
const BEFORE_FIXED_DATE =
  /(?:\b(?:since|effective|founded|until|before|after|from|between|by|e\.g\.,?)\s|[自从至到]|截至|例如)$/i;

/** A name after these is a customer's if it stands within so many tokens of an order, a date or the like. */
const BEFORE_SOMEBODY = /(?:\b(?:help|assist|serve|greet|for|to|with) |[为给向]|告诉|帮助)$/i;
const NEARBY = 8;

/** Where the reference differs from some other call, in its tokens. */
function differences(reference: Reading, others: Reading[]): Range[] {
  return others.flatMap((other) => {
    const partners = align(reference.pattern, other.pattern);
    if (!partners) return [];
    const found: Range[] = [];
    let [last, lastPartner] = [-1, -1];
    for (const [at, partner] of [...partners, other.tokens.length].entries()) {
      if (partner < 0) continue;
      if (at > last + 1 || partner > lastPartner + 1) found.push({ start: last + 1, end: at });
      if (reference.tokens[at]?.text !== other.tokens[partner]?.text) found.push({ start: at, end: at + 1 });
      [last, lastPartner] = [at, partner];
    }
    return found;
  });
}

const touches = (one: Range, other: Range) =>
  one.start === one.end || other.start === other.end
    ? one.start <= other.end && other.start <= one.end
    : one.start < other.end && other.start < one.end;

/** The shortest reading of each labelled value, such as that of "City: Leeds". */
const fieldsIn = ({ spans }: Reading): Range[] =>
  spans.filter(({ kind }) => kind === 'field').filter(({ start }, at, all) => start !== all[at - 1]?.start);

/**
 * What is a value though every call had the same: the day's date, and whatever is one customer's. `isShared` says that
 * several customers were sent it, so that a name or a phone number there is the shop's own.
 */
function constantValues(reference: Reading, varying: Range[], isShared: boolean): Range[] {
  const { text, tokens, spans } = reference;
  const isQuoted = (at: number) =>
    spans.some(({ kind, start, end }) => kind === 'quote' && start <= at && at < end && end - start > 1);
  const shaped = tokens.flatMap(({ kind, text }, at) => {
    if (!kind) return [];
    const before = textBefore(reference, at);
    const isValue =
      kind === 'date'
        ? /\d{4}|年/.test(text) && /\d\D+\d|日/.test(text)
          ? !BEFORE_FIXED_DATE.test(before) && !isQuoted(at)
          : /(?:today|date|今天|日期)[^.。\n]{0,5}$/i.test(before)
        : kind === 'code'
          ? text.length >= 4 && BEFORE_ORDER.test(before) && !isQuoted(at)
          : kind === 'block' && !isShared && (ABOUT_A_PERSON.test(before) || findPersonalData(text).length > 0);
    return isValue ? [{ start: at, end: at + 1 }] : [];
  });
  if (isShared) return shaped;
  const personal = findPersonalData(text).map(({ start, end }) => ({
    start: tokens.findIndex((token) => token.end > start),
    end: tokens.findLastIndex((token) => token.start < end) + 1,
  }));
  const isBesideValue = ({ start, end }: Range) =>
    [...varying, ...shaped].some((value) => value.start < end + NEARBY && start < value.end + NEARBY);
  const names = namesIn(reference).filter((name) => {
    const before = textBefore(reference, name.start);
    return announcesPerson(before) || (BEFORE_SOMEBODY.test(before) && isBesideValue(name));
  });
  const fields = fieldsIn(reference).filter(({ start }) => {
    const before = textBefore(reference, start);
    return (
      !/(?:your|bot|assistant) name\W*(?:is )?$|你的名字.$/i.test(before) &&
      /(?:name|customer|user|address|city|phone|姓名|客户|用户|地址|城市|电话)\W*(?:is )?$/i.test(before)
    );
  });
  return [...shaped, ...personal, ...names, ...fields];
}

/** The places in the reference that calls fill in, in characters. Each is a whole value. */
export function findSlots(reference: Reading, others: Reading[], hasSeveralCustomers: boolean): Range[] {
  const distinct = (ranges: Range[]) => [
    ...new Map(ranges.map((range) => [`${range.start} ${range.end}`, range])).values(),
  ];
  const varying = distinct(differences(reference, others));
  const names = namesIn(reference);
  const overlapsOne = (wholes: Range[]) => wholes.filter((whole) => varying.some((part) => touches(whole, part)));
  const isHan = (at: number) => /\p{sc=Han}/u.test(reference.tokens[at]?.text ?? '');
  // A Chinese name has no spaces around it. It takes in a character that never varied only if a name could end there.
  const varyingNames = overlapsOne(names).filter(({ start, end }) => {
    if (!isHan(start)) return true;
    const couldEnd = !isHan(end) || AFTER_A_NAME.test(reference.tokens[end]?.text ?? '');
    return varying.some((part) => part.start === start && (couldEnd || part.end >= end));
  });
  const isShared = hasSeveralCustomers || overlapsOne(names).length > 0;
  const isPlain = ({ start, end }: Range) => reference.tokens.slice(start, end).every(({ kind }) => !kind);
  const ranges = [
    ...varying,
    ...varyingNames,
    ...overlapsOne(fieldsIn(reference).filter(isPlain)),
    ...constantValues(reference, varying, isShared),
  ];

  const slots: Range[] = [];
  for (const range of ranges
    .map((one) => charactersOf(reference, one))
    .sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = slots.at(-1);
    // With nothing between them, nobody could tell where one ends.
    const joins =
      last &&
      (range.start <= last.end || (range.start === range.end && !reference.text.slice(last.end, range.start).trim()));
    if (!joins) slots.push(range);
    else if (range.end > range.start) last.end = Math.max(last.end, range.end);
  }
  return slots;
}
