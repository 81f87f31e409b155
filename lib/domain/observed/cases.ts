import { type ChatMessage, isInstruction, textOf } from '../conversation/message';
import { CORPUS_LIMITS } from '../corpus/limits';
import { type Cells, type History, historyCell } from '../corpus/row';
import { maskPersonalData } from '../detectors/personal';
import type { Values } from './template';
import { isPersonsName } from './variable-names';

export type RealTurn = { requestId: string; question: string; messages: ChatMessage[]; values: Values };

const MOST_CASES = 20;
/** Where all turns ask the same, their values still make a few cases. */
const FEWEST_CASES = 5;
const MOST_EARLIER_MESSAGES = 10;
const MOST_VALUE_COLUMNS = CORPUS_LIMITS.columns - 10;

const NAME_IN_JSON = /(["'](?:\w*name|姓名|address|地址)["'] ?: ?["'])[^"'\n]{1,200}/gi;
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The detectors know a phone number by its shape. Only the variables tell which words are this customer's name. */
function maskFor(values: Values) {
  const standIns = new Map<string, string>();
  for (const [variable, value] of Object.entries(values)) {
    if (value.length < 2 || value.length > 200) continue;
    if (isPersonsName(variable)) {
      const standIn = /\p{sc=Han}/u.test(value) ? '某某' : 'Pat Doe';
      for (const word of value.match(/\p{Lu}[\p{L}'’-]+/gu) ?? []) standIns.set(word, 'Pat');
      standIns.set(value, standIn);
    } else if (/^address|_address/.test(variable)) standIns.set(value, '***');
    else if (/order|reference|account|ticket|booking|invoice|tracking|(?:^|_)id/.test(variable) && value.length <= 40)
      standIns.set(value, value.replace(/\d(?=.{2})/g, '*'));
  }
  const longestFirst = [...standIns.keys()].sort((a, b) => b.length - a.length);
  const known = new RegExp(`(?<![A-Za-z])(?:${longestFirst.map(escaped).join('|')})(?![A-Za-z])`, 'g');
  return (text: string) => {
    const unnamed = standIns.size ? text.replace(known, (found) => standIns.get(found) ?? '') : text;
    return maskPersonalData(unnamed.replace(NAME_IN_JSON, '$1***')).replaceAll('\0', '');
  };
}

function cellsOf({ question, messages, values }: RealTurn): Cells {
  const mask = maskFor(values);
  const said = messages.filter((message) => !isInstruction(message) && message.role !== 'tool' && textOf(message));
  const asked = said.findLastIndex(({ role }) => role === 'user');
  const earlier = said.slice(
    0,
    said.slice(0, Math.max(asked, 0)).findLastIndex(({ role }) => role === 'assistant') + 1,
  );
  const turns = earlier
    .slice(-MOST_EARLIER_MESSAGES)
    .map((message) => ({ role: message.role, content: mask(textOf(message)) }));
  const history = historyCell(turns as History);
  const cell = (text: string) => text.slice(0, CORPUS_LIMITS.cell).toWellFormed();
  // A number is known by the word before it.
  const masked = (name: string, value: string) => mask(`${name.replace(/\d/g, '')}: ${value}`).replace(/^[^:]*: /, '');
  const inputs = Object.entries(values).slice(0, MOST_VALUE_COLUMNS);
  return {
    input: cell(mask(question)),
    // One real reply is no standard for the next, so a person writes what is expected.
    output: '',
    history: history.length <= CORPUS_LIMITS.cell ? history : '',
    ...Object.fromEntries(inputs.map(([name, value]) => [`input.${name}`, cell(masked(name, value))])),
  };
}

/** Masked rows for a `cases` corpus, each with the turn that it came from. */
export function casesFrom(turns: RealTurn[]): { requestId: string; cells: Cells }[] {
  const rows = turns
    .filter(({ question, values }) => question.trim() || Object.values(values).some(Boolean))
    .map((turn) => ({ requestId: turn.requestId, cells: cellsOf(turn) }));
  const distinctBy = (keyOf: (cells: Cells) => unknown) => [
    ...new Map(rows.toReversed().map((row) => [keyOf(row.cells), row])).values(),
  ];
  const byQuestion = distinctBy(({ input }) => input);
  if (byQuestion.length >= FEWEST_CASES) return byQuestion.slice(-MOST_CASES);
  return [...new Set([...byQuestion, ...distinctBy((cells) => JSON.stringify(cells))])].slice(0, FEWEST_CASES);
}
