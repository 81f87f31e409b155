// An input just past each figure in docs/limits.md, for the test and the benchmark.
import fs from 'node:fs';
import { zipSync } from 'fflate';
import { stringify } from 'yaml';
import { startBot } from './bot.mjs';
import { startReins } from './reins.mjs';
import { upload } from './ship.mjs';

const MB = 1 << 20;

/** The tables' rows, as `{what, figure, figures, status}`. `figure` is the first of the numbers under Limit. */
export const STATED = fs
  .readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8')
  .split('\n## ')
  .filter((section) => section.includes('| Past it'))
  .flatMap((section) => {
    const [area] = section.split('\n');
    const [, , ...rows] = section.match(/^\|.*/gm);
    return rows.map((row) => {
      const [, what, limit, past] = row.split('|').map((cell) => cell.trim());
      const figures = (limit.replaceAll(',', '').match(/\d+/g) ?? []).map(Number);
      return { what: `${area}: ${what}`, figure: figures[0], figures, status: Number(past.match(/^\d+/)?.[0]) };
    });
  });

export async function startCapped() {
  const reins = await startReins({ env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  const [bot, caller] = await Promise.all([startBot(reins), reins.key()]);
  const say = await bot.ship({ id: 'plain' });
  const stop = () => Promise.all([reins.stop(), bot.model.close()]);
  return { reins, admin: reins.admin, bot, caller, say, stop };
}

const x = (count) => 'x'.repeat(count);
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const objects = (count) => `[${'{},'.repeat(count - 1)}{}]`;
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);
const HELLO = { role: 'user', content: 'Hello' };
const system = (content) => ({ messages: [{ role: 'system', content }] });
const BARE = { id: 'large', model: { use: 'mock/chat' }, ...system('Hello') };
const action = (at) => ({ name: `a${at}`, description: 'Act.' });

/** An archive whose directory says that its one part unpacks to this size. */
function declaring(bytes) {
  const zip = Buffer.from(zipSync({ 'sheet.xml': new Uint8Array(MB) }, { level: 0 }));
  zip.writeUInt32LE(bytes, zip.lastIndexOf('PK\x01\x02') + 24);
  return zip;
}

function form(files) {
  const data = new FormData();
  for (const [name, content] of files) data.append('file', new File([content], name));
  return data;
}

const call = (who, method, path, body, headers) => (install) => install[who].call(method, path, body, headers);
const chat = (body) =>
  call(
    'caller',
    'POST',
    '/v1/chat/completions',
    typeof body === 'string' ? body : JSON.stringify({ model: 'plain', messages: [HELLO], ...body }),
  );
const grid = (body) => call('admin', 'PATCH', '/corpora/large/rows', body);
const push = (value) => call('admin', 'PUT', '/environments/staging/context/values/large', { value });
const file =
  (name, content) =>
  ({ admin }) =>
    upload(admin, 'large', new File([content], name));
const imported = (files) => call('admin', 'POST', '/imports', form(files));
const yaml = (more) => call('admin', 'PUT', '/prompts/large', { source: stringify(BARE) + more });
const prompt = (fields) =>
  call('admin', 'PUT', '/prompts/large', {
    source: stringify({ ...BARE, ...fields }, { aliasDuplicateObjects: false }),
  });
const condition = (when) => prompt({ constraints: [{ when, text: 'Be brief.' }] });
const pattern = (source) =>
  prompt({ input_schema: { type: 'object', properties: { a: { type: 'string', pattern: source } } } });
const aliases = (value, count) => yaml(`a: &a ${value}\nb: [${many(count, () => '*a')}]\n`);

const ratio = (settings) => call('admin', 'PUT', '/ratio-definitions/large', settings);
const events = (names) =>
  call('caller', 'POST', '/v1/feedback', {
    requestId: 'any',
    events: Object.fromEntries(names.map((name) => [name, true])),
  });

async function rendering(content, input, { bot }) {
  await bot.ship({ id: 'loop', ...system(content) });
  return chat({ model: 'loop', reins: { input } });
}

const upstream = (chunks) => (install) => {
  install.bot.model.reply({ chunks });
  return chat({})(install).finally(() => install.bot.model.reply('OK'));
};

/** Each takes the stated figure, gets ready, and gives the call that must be refused. */
export const PAST = {
  'HTTP: Address and headers': (kb) => call('caller', 'GET', '/v1/models', undefined, { 'x-note': x(kb * 1024) }),
  'HTTP: Nesting of any JSON': (most) => grid(`{"add":${nested(most)}}`),
  'Runtime: Request body': (mb) => chat(x(mb * MB + 1)),
  // As many as the body has room for.
  'Runtime: JSON values in a request': () => chat(objects(6_900_000)),
  'Runtime: Messages in a request': (most) => chat({ messages: many(most + 1, () => HELLO) }),
  'Runtime: Text in one message': (most) => chat({ messages: [{ role: 'user', content: x(most + 1) }] }),
  'Runtime: The id of a user, conversation, channel, device or scenario, or an idempotency key': (most) =>
    chat({ user: x(most + 1) }),
  "Runtime: `wait` of the SDK's release feed": (most) => call('caller', 'GET', `/v1/serving?wait=${most + 1}`),
  async 'Ratios: Ratios in a project'(most, { reins }) {
    await reins.sql(
      `INSERT INTO "RatioDefinition" (number, project, id, settings, "outOf", "firstTurnAt")
      SELECT -n, 'default', 'r' || n, '{"score": "a", "worse": "neither"}', 'measured', now() FROM generate_series(1, $1::int) n`,
      [most],
    );
    return (install) =>
      ratio({ words: ['a'] })(install).finally(() => reins.sql('DELETE FROM "RatioDefinition" WHERE number < 0'));
  },
  'Ratios: Words in a ratio': (most) => ratio({ words: many(most + 1, String) }),
  'Ratios: One word or phrase': (most) => ratio({ words: [x(most + 1)] }),
  "Ratios: A judge's sentence": (most) => ratio({ judge: x(most + 1) }),
  'Ratios: Events, or scores, in one piece of feedback': (most) => events(many(most + 1, String)),
  'Ratios: The name of an event or a score': (most) => events([x(most + 1)]),
  'Control API: JSON body, such as one save from the grid': (mb) => grid(x(mb * MB + 1)),
  'Control API: JSON values in a body': (most) => push(Array(most - 1).fill(0)),
  'Control API: JSON values in a body of corpus rows': () => grid(`{"add":${objects(11_000_000)}}`),
  'Control API: Body before signing in': (mb) =>
    call('caller', 'POST', '/api/auth/callback/credentials', x(mb * MB + 1)),
  'Control API: Upload': (mb) => file('large.csv', Buffer.alloc(mb * MB)),
  'Control API: Files and fields in an upload': (most) =>
    call(
      'admin',
      'POST',
      '/imports',
      `${'--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n\r\n'.repeat(most + 1)}--b--\r\n`,
      { 'content-type': 'multipart/form-data; boundary=b' },
    ),
  'Control API: Pushed context: one value': (most) => push(x(most - 1)),
  'Control API: Pushed or looked-up context: nesting': (most) => push(JSON.parse(nested(most + 1))),
  'Corpus: Rows': (most) => file('a.csv', `input,output\n${'q,a\n'.repeat(most + 1)}`),
  'Corpus: Columns': (most) => file('a.csv', `input,output,${many(most - 1, (at) => `c${at}`)}\nq,a`),
  "Corpus: A column's name": (most) => file('a.csv', `input,output,${x(most + 1)}\nq,a,b`),
  'Corpus: A cell': (most) => file('a.csv', `input,output\nq,${x(most + 1)}`),
  'Corpus: Cells in a file, empty ones included': (most) =>
    file('a.csv', `input,output\n${`q,a${','.repeat(98)}\n`.repeat(most / 100)}`),
  'Corpus: JSON values in a file': (most) => file('a.json', objects(most)),
  'Corpus: A workbook, unpacked': (mb) => file('a.xlsx', declaring(mb * MB + 1)),
  'Import: An archive, unpacked': (mb) => imported([['a.zip', declaring(mb * MB + 1)]]),
  'Import: Files': (most) =>
    imported([
      ['a.zip', zipSync(Object.fromEntries(many(most + 1, (at) => [`${at}.txt`, new Uint8Array(1)])), { level: 0 })],
    ]),
  'Prompt: An id': (most) => prompt({ id: x(most + 1) }),
  'Prompt: The file': (most) => yaml('#'.repeat(most + 1 - stringify(BARE).length)),
  'Prompt: YAML nesting': (most) => yaml(`a: ${nested(most + 1)}`),
  'Prompt: Uses of YAML aliases': (most) => aliases('1', most + 1),
  'Prompt: YAML values, with aliases written out': (most) => aliases(`[${many(most / 100, () => 1)}]`, 99),
  'Prompt: YAML text, with aliases written out': (most) => aliases(x(most / 100), 99),
  'Prompt: Messages': (most) => prompt({ messages: many(most + 1, () => HELLO) }),
  'Prompt: Tags': (most) => prompt({ tags: many(most + 1, (at) => `t${at}`) }),
  'Prompt: Routing rules': (most) =>
    prompt({ routing_rules: many(most + 1, () => ({ condition: 'true', target: 'plain' })) }),
  'Prompt: Tags in a template': (most) => prompt(system('{{ question }}'.repeat(most + 1))),
  'Prompt: Steps of one rendering, loops and fragments included': (most, install) =>
    rendering(`{% for a in (1..${most}) %}.{% endfor %}`, {}, install),
  'Prompt: Output of one rendering': (most, install) =>
    rendering('{% for a in (0..100) %}{{ input.text }}{% endfor %}', { text: x(most / 100) }, install),
  'Prompt: A condition': (most) => condition(`'${x(most - 1)}'`),
  'Prompt: Brackets in a condition': (most) => condition(`${'('.repeat(most + 1)}true${')'.repeat(most + 1)}`),
  'Prompt: A regular expression': (most) => pattern(x(most + 1)),
  'Prompt: A regular expression, with its repeats written out': (most) => pattern('a{1000}'.repeat(most / 1000)),
  'Prompt: A JSON Schema': (most) => prompt({ input_schema: { type: 'object', description: x(most) } }),
  'Prompt: Words in a word list': (most) =>
    yaml(`safety_constraints: [{type: prohibited_words, words: [${many(most + 1, () => 'w')}]}]`),
  'Model: A reply, or all frames of a stream': (mb) => upstream(['data: "', ...Array(mb).fill(x(MB))]),
  'Model: JSON values in a reply or a frame': (most) => upstream([objects(most)]),
  'Action: Actions in a prompt': (most) => prompt({ actions: many(most + 1, action) }),
  'Action: Steps in an action': (most) =>
    prompt({ actions: [{ ...action(0), steps: many(most + 1, (at) => ({ name: `s${at}`, webhook: 'shop' })) }] }),
  'Plugin: Source': (most) => call('admin', 'PUT', '/plugins/large', { source: ' '.repeat(most + 1) }),
  'Plugin: Plugins in a prompt': (most) => prompt({ plugins: many(most + 1, (at) => `p${at}`) }),
  'WeChat: A callback':
    (kb) =>
    async ({ reins }) => {
      const response = await fetch(`${reins.url}/wechat/${crypto.randomUUID()}?a`, {
        method: 'POST',
        body: x(kb * 1024 + 1),
      });
      return { status: response.status, body: await response.text() };
    },
  'WeChat: A file to send': (mb) =>
    call('admin', 'PUT', '/channels/any/files/send', form([['a.pdf', Buffer.alloc(mb * MB + 1)]])),
  'Control API: Failed sign-ins in 15 minutes, for one email from one IP address': async (most, { reins }) => {
    const attempt = () => reins.session().logIn({ email: 'forgetful@example.com', password: 'not my password' });
    await Promise.all(many(most, attempt));
    return attempt;
  },
};
