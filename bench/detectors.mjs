// What the detectors find in files, and how fast. Takes Unicode's emoji-test.txt, CSV files, and JSONL dialogues.
// `--show` prints what was missed in a list of emoji, or flagged in ordinary text.
import fs from 'node:fs';
import path from 'node:path';
import { importSource } from './support/source.mjs';
import { readCsv, timed } from './support/tables.mjs';

const EMOJI_COLUMNS = ['emoticon', 'kaomoji', 'zh_cn', 'zh_hk', 'en'];
const linesOf = (file) => fs.readFileSync(file, 'utf8').split('\n').filter(Boolean);

/** `emoji` should all be found. `texts` are ordinary, and `replies` holds each dialogue's. */
function read(file) {
  if (file.endsWith('.txt')) {
    const entries = linesOf(file).flatMap((line) => line.match(/^[0-9A-F ]+(?=;)/)?.[0].trim() ?? []);
    const all = entries.map((codes) =>
      String.fromCodePoint(...codes.split(' ').map((code) => Number.parseInt(code, 16))),
    );
    const isBareSymbol = (text) => all.includes(`${text}\uFE0F`) && [...text].length === 1;
    return { emoji: all.filter((text) => !isBareSymbol(text)) };
  }
  if (file.endsWith('.jsonl')) {
    const dialogues = linesOf(file).map((line) => JSON.parse(line).messages);
    const contents = (messages) => messages.map(({ content }) => content);
    return {
      texts: dialogues.flatMap(contents),
      replies: dialogues.map((messages) => contents(messages.filter(({ role }) => role === 'assistant'))),
    };
  }
  const { header, rows } = readCsv(file);
  const emoji = rows.flatMap((cells) => cells.filter((cell, at) => cell && EMOJI_COLUMNS.includes(header[at])));
  return emoji.length ? { emoji } : { texts: rows.map((cells) => cells.join('\n')) };
}

export default async function detectors(parameters) {
  const files = parameters.filter((parameter) => parameter !== '--show');
  if (!files.length) throw new Error('Usage: npm run bench -- detectors [--show] <files>');
  const { hasEmoji, stripEmoji, EmojiStripper, isRepeat, findPersonalData, WordList } = await importSource(
    'lib/domain/detectors/index.ts',
  );
  const show = (items) =>
    parameters.includes('--show') && items.length && console.log(items.map((item) => JSON.stringify(item)).join(' '));
  const words = new WordList(
    Array.from({ length: 500 }, (_, at) => (at % 2 ? `banned${at}` : `${String.fromCodePoint(0x4e00 + at * 7)}违禁`)),
  );
  function stream(text) {
    const stripper = new EmojiStripper();
    for (let at = 0; at < text.length; at += 4) stripper.push(text.slice(at, at + 4));
    return stripper.end();
  }

  const [lists, ordinary] = [{}, {}];
  for (const file of files) {
    const { emoji, texts, replies } = read(file);
    if (emoji) {
      const missed = emoji.filter((one) => !hasEmoji(`Thanks ${one}`));
      const clean = emoji.filter((one) => /^Thanks(?: \d)?$/.test(stripEmoji(`Thanks ${one}`)));
      show(missed);
      lists[path.basename(file)] = {
        entries: emoji.length,
        found: emoji.length - missed.length,
        'stripped whole': clean.length,
      };
      continue;
    }
    const flagged = texts.filter(hasEmoji);
    const repeats = replies?.flatMap((said) =>
      said.flatMap((reply, at) => (at && isRepeat(reply, said[at - 1]) ? [[said[at - 1], reply]] : [])),
    );
    show([...flagged.map((text) => text.slice(0, 200)), ...(repeats ?? [])]);
    const microseconds = (work) => {
      const run = () =>
        Array.from({ length: Math.max(texts.length, 5000) }, (_, at) => work(texts[at % texts.length], at));
      run();
      const { result, ms } = timed(run);
      return Number(((1000 * ms) / result.length).toFixed(1));
    };
    ordinary[path.basename(file)] = {
      texts: texts.length,
      emoji: flagged.length,
      repeats: repeats?.length ?? '',
      personal: texts.filter((text) => findPersonalData(text).length).length,
      'strip µs': microseconds(stripEmoji),
      'stream µs': microseconds(stream),
      '500 words µs': microseconds((text) => words.find(text)),
      'repeat µs': microseconds((text, at) => isRepeat(text, texts[(at + 1) % texts.length])),
    };
  }
  for (const table of [lists, ordinary]) if (Object.keys(table).length) console.table(table);
}
