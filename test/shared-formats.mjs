// Imports an outside folder of real files into a real install, and compares what a model would be sent with each tool's own result.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Dotprompt } from 'dotprompt';
import nunjucks from 'nunjucks';
import Papa from 'papaparse';
import { parse } from 'yaml';
import { buildServer } from '../scripts/build.mjs';
import { importFiles, released } from './support/imports.mjs';
import { startReins } from './support/reins.mjs';
import { ok } from './support/session.mjs';

const [data] = process.argv.slice(2);
if (!data) {
  console.error('Usage: node test/shared-formats.mjs <folder that holds formats/ and prompts/>');
  process.exit(2);
}

const names = ['formats', 'prompts'].flatMap((top) =>
  fs.readdirSync(path.join(data, top), { recursive: true }).map((name) => `${top}/${name}`),
);
const files = Object.fromEntries(
  names
    .filter((name) => fs.statSync(path.join(data, name)).isFile())
    .map((name) => [name, fs.readFileSync(path.join(data, name), 'utf8')]),
);
const jinja = new nunjucks.Environment([], { autoescape: false });
const sampleFor = (text) =>
  Object.fromEntries(
    [...text.matchAll(/\{\{(#if)? *(\w+) *\}\}/g)].map(([, flag, name]) => [
      name,
      flag ? true : `<${name}> "值" {{x}}`,
    ]),
  );

await buildServer();
const reins = await startReins();
try {
  const caller = await reins.key();
  const { items, notes } = await ok(importFiles(reins.admin, files));
  // Reins puts a turn of its own before a dialogue that opens with the bot, which some models refuse.
  const sent = async (id, input) =>
    (await released(reins, caller, id, input)).filter(
      ([, content]) => !content.includes('The conversation starts here.'),
    );
  const rowsOf = async ({ id }) =>
    (await ok(reins.admin.get(`/corpora/${encodeURIComponent(id)}/rows?limit=1000`))).items;

  async function dotprompt(text, [prompt], refusal) {
    // Its JS library knows neither comments above the front matter nor roles as blocks, so it is given their plain spelling.
    const plain = text
      .slice(text.indexOf('---\n'))
      .replace(/\{\{#(role "\w+")\}\}\n/g, '{{$1}}')
      .replace(/\{\{\/role\}\}\n?/g, '{{#if false}}{{/if}}');
    const { history: _, ...input } = sampleFor(text);
    const rendering = new Dotprompt().render(plain, { input });
    if (refusal) return assert.rejects(rendering);
    const theirs = (await rendering).messages.map(({ role, content }) => [
      role.replace('model', 'assistant'),
      content[0].text,
    ]);
    assert.deepEqual(await sent(prompt.id, input), theirs);
  }

  // Prompty has no library here. Its rule is short: render, split at the role lines, trim.
  async function prompty(text, [prompt]) {
    const body = text.split(/^---$/m).slice(2).join('---');
    const input = sampleFor(body);
    const [, ...parts] = jinja.renderString(body, input).split(/^(system|user|assistant):$/m);
    const theirs = parts.flatMap((role, at) => (at % 2 ? [] : [[role, parts[at + 1].trim()]]));
    assert.deepEqual(await sent(prompt.id, input), theirs);
  }

  async function promptfoo(text, [cases, ...prompts], _, name) {
    const config = parse(text);
    const inFile = (reference) =>
      files[path.posix.join(name, '..', reference.slice(7))].split('\n---\n').map((one) => one.trim());
    const templates = config.prompts.flatMap((entry) => (entry.startsWith('file://') ? inFile(entry) : entry));
    assert.deepEqual([prompts.length, cases.rows], [templates.length, config.tests.length]);
    const [{ vars }] = config.tests;
    for (const [at, { id }] of prompts.entries())
      assert.deepEqual(await sent(id, vars), [['user', jinja.renderString(templates[at], vars)]]);
    for (const [at, row] of (await rowsOf(cases)).entries())
      for (const [variable, value] of Object.entries(config.tests[at].vars))
        assert.equal(row[`input.${variable}`], value);
  }

  async function openai(text, [corpus]) {
    const pairs = text
      .trim()
      .split('\n')
      .flatMap((line) => {
        const { messages } = JSON.parse(line);
        return messages.flatMap(({ role, content }, at) =>
          role === 'assistant' && messages[at - 1].role === 'user' ? [[messages[at - 1].content, content]] : [],
        );
      });
    assert.deepEqual(
      (await rowsOf(corpus)).map(({ input, output }) => [input, output]),
      pairs,
    );
  }

  async function sheet(text, prompts, _, name) {
    const rows = name.endsWith('.csv')
      ? Papa.parse(text, { header: true, skipEmptyLines: true }).data
      : JSON.parse(text);
    assert.equal(prompts.length, rows.length);
    for (const [at, { id }] of prompts.entries()) {
      const { source } = await ok(reins.admin.get(`/prompts/${encodeURIComponent(id)}`));
      const { messages } = await ok(
        reins.admin.post('/playground/renders', { of: { source }, messages: [{ role: 'user', content: 'Hi' }] }),
      );
      assert.equal(messages[0].content, rows[at].prompt);
    }
  }

  const checks = { prompt: dotprompt, prompty, yaml: promptfoo, jsonl: openai, csv: sheet, json: sheet };
  for (const [name, text] of Object.entries(files)) {
    const made = items.filter(({ file }) => file === name);
    const own = notes.filter(({ file }) => file === name);
    const refusal = own.find(({ kind }) => kind === 'refused');
    const check = checks[path.extname(name).slice(1)];
    try {
      await check?.(text, made, refusal, name);
      const result = refusal
        ? `refused at line ${refusal.line}: ${refusal.message}`
        : `${made.length} saved, ${own.length} notes`;
      console.log(`ok   ${name}: ${check ? result : 'a part of another file'}`);
    } catch (error) {
      console.log(`FAIL ${name}: ${refusal?.message ?? error.message}`);
      process.exitCode = 1;
    }
  }
  const again = await ok(importFiles(reins.admin, files, { existing: 'revise' }));
  assert.deepEqual(new Set(again.items.map(({ outcome }) => outcome)), new Set(['unchanged']));
  console.log(`A second import left all ${again.items.length} unchanged.`);
} finally {
  await reins.stop();
}
