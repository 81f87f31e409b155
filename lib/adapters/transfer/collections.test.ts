import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { strToU8, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { checkAnswer } from '@/lib/domain/sandbox/checks';
import { casesOf } from '@/lib/domain/sandbox/question';
import { read } from '../../../test/support/formats';
import { fetchLangfuse } from './langfuse-server';

describe('Langfuse', () => {
  const version = (name, number, prompt, more = {}) => ({
    name,
    version: number,
    type: Array.isArray(prompt) ? 'chat' : 'text',
    prompt,
    labels: [],
    ...more,
  });

  test('versions become revisions, across files, and references become fragments', () => {
    const text = '@@@langfusePrompt:name=voice|version=1@@@ @@@langfusePrompt:name=voice|label=latest@@@ {{city}}';
    const chat = [
      { role: 'system', content: text },
      { type: 'placeholder', name: 'past' },
    ];
    const found = read({
      'a.json': version('售后/退款', 2, chat, {
        commitMessage: 'Add the voice',
        config: { model: 'gpt-4o', temperature: 0.2, api_key: 'sk-secret' },
      }),
      'b.json': [
        version('售后/退款', 1, 'Old', { labels: ['staging'] }),
        version('voice', 2, 'Warm.'),
        version('voice', 1, 'Dry.'),
      ],
    });
    expect(found.prompts).toMatchObject([
      { id: 'voice@v1', isFragment: true },
      { id: '售后/退款', revisions: [{ note: 'Langfuse v1' }, { note: 'Add the voice' }] },
      { id: 'voice', revisions: [{}, {}] },
    ]);
    expect(found.render({ city: '杭州' }, '售后/退款')).toEqual([['system', 'Dry. Warm. 杭州']]);
    expect(found.document('售后/退款').model).toEqual({ use: 'openai/gpt-4o', temperature: 0.2 });
    expect(found.document('售后/退款').tags).toEqual(['langfuse:placeholder:1:past']);
    expect(found.document('voice').tags).toEqual(['langfuse:text']);
    expect(found.said.join('\n')).toMatch(/"config.api_key".*staging → v1.*take v2/s);
    expect(JSON.stringify(found)).not.toContain('sk-secret');
  });

  test('the version labelled production is the one that a release takes, and no other takes its place', () => {
    const production = { labels: ['production'] };
    const text = '@@@langfusePrompt:name=voice|label=production@@@ @@@langfusePrompt:name=voice|label=latest@@@';
    const found = read({
      'x.json': [
        version('voice', 1, 'Dry.', production),
        version('voice', 2, 'Draft.'),
        version('shop', 1, text, production),
        version('shop', 2, 'Unfinished'),
        version('tool', 1, [{ role: 'tool', content: 'a' }], production),
        version('tool', 2, 'Unfinished'),
      ],
    });
    expect(found.prompts.map(({ id, revisions }) => `${id} ${revisions.length}`)).toEqual([
      'voice@v2 1',
      'voice 3',
      'shop 3',
    ]);
    expect(found.render({}, 'shop')).toEqual([['system', 'Dry. Draft.']]);
    expect(found.said.join('\n')).toMatch(/refused .*labelled production cannot be imported/);
  });

  test.each([
    ['Reply {{"a": 1}} to {{q}}', 'Reply {{"a": 1}} to ?'],
    ['{{q}} {{#open', '? {{#open'],
    ['{{#if q}}{{q}}{{/if}}', '{{#if q}}?{{/if}}'],
    ['{% if q %}{{q}}{% endif %}', '{% if q %}?{% endif %}'],
  ])('braces that are no variable stay, and are reported: %s', (prompt, text) => {
    const found = read({ 'x.json': version('x', 1, prompt) });
    expect(found.render({ q: '?' })).toEqual([['system', text]]);
    expect(found.said).toEqual([expect.stringContaining('stay as text')]);
  });

  test('a fence or a comment line does not make an export pass for a sheet', () => {
    const json = JSON.stringify([version('a/b', 1, '{{q}}')], null, 2);
    for (const text of [`\`\`\`json\n${json}\n\`\`\``, `// exported\n${json}`])
      expect(read({ 'x.json': text }).render({ q: '?' }, 'a/b')).toEqual([['system', '?']]);
  });

  test('a version that cannot be carried over is named, and the list without text is refused', () => {
    const found = read({
      'x.json': [version('x', 1, [{ role: 'tool', content: 'a' }]), version('x', 2, 'b')],
      'list.json': { data: [{ name: 'y', versions: [1] }], meta: {} },
    });
    expect(found.prompts).toMatchObject([{ revisions: [{ note: 'Langfuse v2' }] }]);
    expect(found.said.join('\n')).toMatch(/refused list.json.*holds no text.*refused x.json:7 Version 1: .*"tool"/s);
  });

  test('a server is paged through, with a wait when it asks for one', async () => {
    let calls = 0;
    const server = createServer((request, response) => {
      const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
      if (request.headers.authorization !== `Basic ${btoa('pk:sk')}`) return response.writeHead(401).end();
      if (++calls === 2) return response.writeHead(429, { 'retry-after': '0' }).end();
      const name = decodeURIComponent(pathname.split('/')[5] ?? '');
      const page = { data: [{ name: `a/${query.get('page')}`, versions: [1, 2] }], meta: { totalPages: 2 } };
      response.end(JSON.stringify(name ? version(name, Number(query.get('version')), query.get('resolve')) : page));
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const access = { url: `http://127.0.0.1:${server.address().port}/`, publicKey: 'pk', secretKey: 'sk' };
    try {
      expect(await fetchLangfuse(access)).toEqual(
        ['a/1', 'a/2'].flatMap((name) => [1, 2].map((n) => version(name, n, 'false'))),
      );
      await expect(fetchLangfuse({ ...access, secretKey: 'no' })).rejects.toThrow('Check the keys');
    } finally {
      server.close();
    }
  });
});

describe('promptfoo', () => {
  test('a config draws in its files, and lists what it cannot run or find', () => {
    const found = read({
      'shop/promptfooconfig.yaml': `prompts: [file://prompts/*.txt, file://chat.json, file://make.py:go, file://../../etc/hosts.txt]
providers: [{id: "openai:chat:gpt-4o", config: {temperature: 0}}, ollama:llama3]
defaultTest: {vars: {tone: warm}, assert: [{$ref: "#/assertionTemplates/kind"}]}
tests:
  - vars: {q: [Yes, "No"], doc: file://doc.md}
    assert:
      - {type: icontains, value: "{{q}}!"}
      - {type: javascript, value: process.exit()}
  - file://tests.csv
assertionTemplates: {kind: {type: llm-rubric, value: Is kind}}`,
      'shop/prompts/a.txt': 'One {{q}}\n---\nTwo {{q}}\n',
      'shop/chat.json': [
        { role: 'system', content: '{{tone}}' },
        { role: 'user', content: '{{q}}' },
      ],
      'shop/doc.md': 'Returns: 7 days\n',
      'shop/tests.csv': 'q,__expected1,__expected2,__prefix\nHi,similar(0.9):Hello,"not-icontains-any:a, b",x\n',
    });
    expect(found.ids.map((id) => found.render({ q: '"', tone: 't' }, id))).toEqual([
      [['user', 'One "']],
      [['user', 'Two "']],
      [
        ['system', 't'],
        ['user', '"'],
      ],
    ]);
    expect(found.document('shop-1')).toMatchObject({
      cases: 'shop-cases',
      model: { use: 'openai/gpt-4o', temperature: 0 },
    });
    expect(found.corpora).toHaveLength(1);
    expect(casesOf(found.corpora[0].rows, found.document().input_schema).questions).toMatchObject([
      { input: { q: 'Yes', tone: 'warm', doc: 'Returns: 7 days' }, checks: { contains: 'Yes!', rubric: 'Is kind' } },
      { input: { q: 'No' }, checks: { contains: 'No!' } },
      { expected: 'Hello', checks: { similarity: '90%', not_contains: 'a\nb' } },
    ]);
    expect(found.said.join('\n')).toMatch(
      /:8 The assertion "javascript".*tests.csv:1 "prefix".*ollama\/llama3.*make.py:go" is code.*hosts.txt" is not in/s,
    );
  });

  test('a chat file that is JSON only once it is filled in', () => {
    const chat = `[{% for turn in _conversation %}
      {"role": "user", "content": "{{ turn.input }}"},{% endfor %}
      {"role": "user", "content": {{ q | dump }}}]`;
    const found = read({ 'promptfooconfig.yaml': 'prompts: [chat.json]', 'chat.json': chat });
    expect(found.render({ q: 'a "b"' })).toEqual([['user', 'a "b"']]);
    expect(found.said).toEqual([expect.stringMatching(/^changed chat.json:1 /)]);
  });

  test.each([
    ['Hello: you', 'Hello: you', 'Hello'],
    ['starts-with:Hi', 'Hi there', 'Oh Hi'],
    ['contains-any:a.c,"', 'a.c', 'abc'],
    ['icontains-any:A.C,x', 'a.c', 'abc'],
    ['not-contains-all:a,b', 'a', 'ab'],
    ['regex:^\\d+$', '12', '1a'],
    ['not-regex:\\d', 'a', '1'],
    ['not-equals:no', 'yes', 'no'],
    ['is-json', '[1]', '[1'],
  ])('the check %s passes %j and fails %j', (expected, good, bad) => {
    const { corpora } = read({ 't.csv': `q,__expected\nx,"${expected.replaceAll('"', '""')}"` });
    const [question] = casesOf(corpora[0].rows, {}).questions;
    expect([good, bad].map((reply) => checkAnswer(question, { reply, actions: [] }).outcome)).toEqual([
      'passed',
      'failed',
    ]);
  });
});

describe('OpenAI JSONL', () => {
  const jsonl = (...records) => records.map((record) => JSON.stringify(record)).join('\n');
  const [user, bot] = ['user', 'assistant'].map((role) => (content, more = {}) => ({ role, content, ...more }));

  test('one row for each reply, and a count of the rest', () => {
    const found = read({
      'x.jsonl': jsonl(
        {
          messages: [
            { role: 'system', content: 'S' },
            user('a'),
            bot('b', { weight: 0 }),
            user([{ type: 'text', text: 'c' }]),
            bot('{{d}}'),
          ],
        },
        { messages: [bot('alone')] },
        { messages: [user('e'), bot(null, { tool_calls: [{}] }), { role: 'tool', content: '1' }, bot('f')] },
        { prompt: 'g', completion: 'h' },
        { input: { messages: [user('i')] }, preferred_output: [bot('j')], non_preferred_output: [bot('k')] },
      ),
    });
    expect(found.corpora[0].rows).toEqual([
      { _id: '', input: 'c', output: '{{d}}', system: 'S', history: JSON.stringify([user('a'), bot('b')]) },
      ...['ef', 'gh', 'ij'].map(([input, output]) => ({ _id: '', input, output })),
    ]);
    expect(found.said.join('\n')).toMatch(
      /:1 Replies with weight 0.*:2 Messages without.*:3 Tool calls.*2 in all.*:5 Replies that were not/s,
    );
  });

  test('a reply that fits no cell costs only its row', () => {
    const found = read({ 'x.jsonl': jsonl({ messages: [user('a'), bot('b'), user('c'), bot('d'.repeat(40_000))] }) });
    expect([found.corpora[0].rows.length, found.said]).toEqual([1, [expect.stringContaining('do not fit a cell')]]);
  });

  test('a broken line refuses the file', () => {
    const found = read({ 'x.jsonl': `${jsonl({ messages: [user('a'), bot('b')] })}\n\n{"messages": [` });
    expect([found.corpora, found.said]).toEqual([[], [expect.stringMatching(/^refused x.jsonl:3 /)]]);
  });
});

describe('a spreadsheet of prompts', () => {
  test('Chinese headings under a title, repeated titles, and columns that are left out', () => {
    const text =
      '提示词\n序号,名称,提示词（必填）,分类,负责人\n1,售后 助手,"你是客服，回复 {{姓名}}",售后、退款,小王\n2,售后 助手,第二个,,\n3,空的,,,\n';
    const found = read({ '表.csv': iconv.encode(text, 'gb18030') });
    expect(found.ids).toEqual(['售后-助手', '售后-助手-2']);
    expect(found.render({}, '售后-助手')).toEqual([['system', '你是客服，回复 {{姓名}}']]);
    expect(found.document('售后-助手')).toMatchObject({ name: '售后 助手', tags: ['售后', '退款'] });
    expect(found.said.join('\n')).toMatch(
      /:2 The column "负责人".*:4 Its id is "售后-助手-2".*refused 表.csv:5 The prompt has no text/s,
    );
  });

  test.each([
    ['act,prompt\nA,one\nB,two, and more', undefined, /^refused x.csv:3 .*more cells/],
    ['prompt,response\nHi,Hello', undefined, /^left_out .*under Corpora/],
    ['a,b\n1,2', 'spreadsheet', /^refused .*No column is headed/],
  ])('%j gives no prompts', (text, format, cause) => {
    expect(read({ 'x.csv': text }, format)).toMatchObject({ prompts: [], said: [expect.stringMatching(cause)] });
  });
});

describe('an upload', () => {
  const own = 'id: own\nmodel: {use: a/b}\nmessages: [{role: system, content: Hi}]\n';

  test('a zip is unpacked, and a bad file holds up no other', () => {
    const files = {
      'p/prompts/own.yaml': own,
      'p/corpora/cases/c.csv': 'input,output\na,b',
      '../客服.prompt': 'Hi',
      'bad.json': '{',
      '__MACOSX/._x.prompt': '\0',
    };
    const found = read({
      'all.zip': zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))),
    });
    expect(found).toMatchObject({ ids: ['own', '客服'], corpora: [{ id: 'c', kind: 'cases' }] });
    expect(found.said).toEqual([expect.stringMatching(/^refused bad.json:1/)]);
  });

  test('a zip that unpacks to too much is refused before it is unpacked', () => {
    const zip = Buffer.from(zipSync({ 'a.prompt': randomBytes(400_000) }));
    zip.writeUInt32LE(301 << 20, zip.lastIndexOf('PK\x01\x02') + 24);
    expect(() => read({ 'a.zip': zip })).toThrow('at most 300 MB');
  });

  test.each([
    ['x.prompt', '{{#if a}}'.repeat(5000)],
    ['x.prompty', `{{ ${'('.repeat(50_000)} }}`],
    ['x.prompty', 'user:\nx\n'.repeat(50_000)],
    ['x.json', `{"lc": ${'['.repeat(50_000)}`],
    [
      'promptfooconfig.yaml',
      `prompts: [x y]\ntests: [{vars: {${[...'abcdefgh'].map((name) => `${name}: [${[...'abcdefghij']}]`)}}}]`,
    ],
  ])('%s past the limits is refused', (path, text) => {
    expect(read({ [path]: text })).toMatchObject({ prompts: [], notes: [{ kind: 'refused' }] });
  });
});
