import type { Wording } from '../../wording';
import { MANNERS } from './manners';
import { termsOf } from './terms';

const MOST_SUBJECTS = 12;
const FEWEST_MEMBERS = 2;
/** A second word joins the name if this share of the topic uses it. */
const SHARED = 0.6;

/** `members` are places in the list of texts. */
export type Topic = { name: Wording; members: number[] };
type Text = { at: number; terms: Map<string, string> };

/** Terms by the texts that hold them, the commonest first. Of equals, the one that came first. */
function ranked(texts: Text[]) {
  const holders = new Map<string, Text[]>();
  for (const text of texts)
    for (const term of text.terms.keys()) {
      if (!holders.has(term)) holders.set(term, []);
      holders.get(term)?.push(text);
    }
  return [...holders].sort(([, a], [, b]) => b.length - a.length);
}

/** In the customers' own words. */
function nameOf(members: Text[]): Wording {
  const name = ranked(members)
    .filter(([, holders]) => holders.length >= Math.max(FEWEST_MEMBERS, SHARED * members.length))
    .slice(0, 2)
    .map(([term, [first]]) => first?.terms.get(term))
    .join(' · ');
  return { en: name, zh: name };
}

/** Each text joins one topic: a known complaint about manner, or the commonest subject that it shares, or "other". */
export function clusterTopics(written: string[]): Topic[] {
  const manners = MANNERS.map(({ name }): Topic => ({ name, members: [] }));
  let left: Text[] = [];
  for (const [at, raw] of written.entries()) {
    const text = raw.normalize('NFKC').toLowerCase().replaceAll('’', "'");
    const manner = manners[MANNERS.findIndex(({ pattern }) => pattern.test(text))];
    if (manner) manner.members.push(at);
    else left.push({ at, terms: termsOf(text) });
  }

  const subjects: Topic[] = [];
  while (subjects.length < MOST_SUBJECTS) {
    const [term = '', members = []] = ranked(left)[0] ?? [];
    if (members.length < FEWEST_MEMBERS) break;
    subjects.push({ name: nameOf(members), members: members.map(({ at }) => at) });
    left = left.filter(({ terms }) => !terms.has(term));
  }
  const other = { name: { en: 'Other', zh: '其他' }, members: left.map(({ at }) => at) };
  const named = [...manners, ...subjects].sort((a, b) => b.members.length - a.members.length);
  return [...named, other].filter(({ members }) => members.length > 0);
}
