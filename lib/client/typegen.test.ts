import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { compileDocument } from '@/lib/domain/prompt/compile';
import { buildSdkTypes } from '../../scripts/build-sdk.mjs';
import { promptTypes } from './typegen';

const promptOf = (id, content, fields = {}) =>
  compileDocument({ id, model: { use: 'a/b' }, messages: [{ role: 'system', content }], ...fields });
const holding = (type) => ({
  properties: { item: { $ref: '#/$defs/item' } },
  $defs: { item: { properties: { n: { type } } } },
});

const PROMPTS = [
  promptOf('售后/退款', '{{ input.note }} {% include "voice" %}', {
    input_schema: {
      title: '退款',
      description: 'Ends a comment */ early',
      type: 'object',
      properties: {
        '订单 编号': { type: 'string' },
        size: { enum: ['S', 'M'] },
        shop: { type: 'string', default: 'a' },
      },
      required: ['订单 编号', 'shop'],
    },
    output_contract: { schema: [{ name: 'amount', type: 'number', required: true }] },
  }),
  promptOf('voice', '{{ input.tone }}'),
  promptOf('__proto__', 'Hello'),
  promptOf('router', 'Hello', { routing_rules: [{ default: 'counted' }] }),
  promptOf('counted', 'Hello', { input_schema: [{ name: 'count', type: 'int' }] }),
  promptOf('texts', 'Hello', { input_schema: holding('string') }),
  promptOf('numbers', 'Hello', { input_schema: holding('number') }),
];

const RIGHT = [
  `(await reins.chat('售后/退款', { input: { '订单 编号': 'A7' } })).output?.amount.toFixed()`,
  `reins.render('售后/退款', { input: { '订单 编号': 'A7', size: 'S', shop: 'b', note: 1, tone: 'kind' } })`,
  `reins.stream('__proto__', { messages: [{ role: 'user', content: '在吗' }] })`,
  `reins.chat('router', { input: { count: 1 } })`,
  `reins.chat('texts', { input: { item: { n: '1' } } })`,
  `reins.chat('numbers', { input: { item: { n: 1 } } })`,
  `new Reins().chat('any', { input: { anything: 1 } })`,
];
const WRONG = [
  `reins.chat('unknown', {})`,
  `reins.chat('售后/退款', {})`,
  `reins.chat('售后/退款', { input: { '订单 编号': 7 } })`,
  `reins.render('售后/退款', { input: { '订单 编号': 'A7', size: 'XL' } })`,
  `reins.stream('售后/退款', { input: { '订单 编号': 'A7', shpo: 'b' } })`,
  `(await reins.chat('售后/退款', { input: { '订单 编号': 'A7' } })).output?.price`,
  `reins.chat('__proto__', { input: { shop: 'b' } })`,
  `reins.chat('router', { input: { count: 'one' } })`,
  `reins.chat('numbers', { input: { item: { n: '1' } } })`,
];

test('with the published declarations and no other package, exactly the wrong calls fail to compile', async () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-types-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  await buildSdkTypes(path.join(folder, 'client'));
  const app = [
    `import { Reins } from './client/index.js';`,
    `import type { Prompts } from './prompts.js';`,
    'const reins = new Reins<Prompts>();',
    ...[...RIGHT, ...WRONG].map((line) => `${line};`),
  ];
  const files = {
    'package.json': '{"type":"module"}',
    'prompts.ts': await promptTypes(PROMPTS),
    'app.ts': app.join('\n'),
  };
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);

  const options = { strict: true, module: ts.ModuleKind.NodeNext, types: [], skipDefaultLibCheck: true };
  const faults = ts.getPreEmitDiagnostics(ts.createProgram([path.join(folder, 'app.ts')], options));
  const lines = faults.map(({ file, start, messageText }) =>
    file?.fileName.endsWith('app.ts') ? app[file.getLineAndCharacterOfPosition(start).line].slice(0, -1) : messageText,
  );
  expect(lines).toEqual(WRONG);
});
