// The SDK as a package of its own, with no dependencies. The installer imports this, so tools load on demand.
import fs from 'node:fs';
import path from 'node:path';
import { writeLicences } from './licences.mjs';
import { ROOT } from './root.mjs';

const read = (...parts) => fs.readFileSync(path.join(ROOT, ...parts), 'utf8');

/** The files whose declarations are the SDK's public types. */
const DECLARED = ['index', 'reins', 'error', 'types'];

/** Bundles arrive as JSON, and messages are in two languages: this leaves out the YAML parser and zod's other locales. */
const leaveOutUnused = {
  name: 'leave-out-unused',
  setup(build) {
    const yaml = path.join(ROOT, 'node_modules/yaml/browser/index.js');
    build.onResolve({ filter: /^yaml$/ }, () => ({ path: yaml, sideEffects: false }));
    build.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js"; export { default as zhCN } from "./zh-CN.js";',
    }));
  },
};

function bundledPackages({ outputs }) {
  const files = Object.values(outputs).flatMap(({ inputs }) => Object.keys(inputs));
  return new Set(files.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
}

/** Writes `index.js` and its `package.json` into `outdir`, which is `dist/client`. */
export async function buildSdk(outdir) {
  const { build } = await import('esbuild');
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['lib/client/index.ts'],
    outfile: path.join(outdir, 'index.js'),
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    target: 'node20',
    legalComments: 'none',
    metafile: true,
    plugins: [leaveOutUnused],
  });
  const { version, license, engines } = JSON.parse(read('package.json'));
  const manifest = {
    name: 'reins-client',
    version,
    description: 'The Reins SDK: chat, feedback, and released prompts rendered in your own process.',
    license,
    type: 'module',
    engines,
    types: './index.d.ts',
    exports: { '.': { types: './index.d.ts', default: './index.js' } },
  };
  fs.writeFileSync(path.join(outdir, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  writeLicences(outdir, bundledPackages(metafile));
  for (const [from, to] of [
    ['LICENSE', 'LICENSE'],
    ['docs/sdk.md', 'README.md'],
  ])
    if (fs.existsSync(path.join(ROOT, from))) fs.copyFileSync(path.join(ROOT, from), path.join(outdir, to));
}

/** Writes the declarations beside it. They need no other package. */
export async function buildSdkTypes(outdir) {
  const { default: ts } = await import('typescript');
  fs.mkdirSync(outdir, { recursive: true });
  for (const name of DECLARED) {
    const options = { fileName: `${name}.ts`, reportDiagnostics: true, compilerOptions: { target: 'es2022' } };
    const { outputText, diagnostics } = ts.transpileDeclaration(read('lib/client', `${name}.ts`), options);
    if (diagnostics.length) throw new Error(`lib/client/${name}.ts: ${diagnostics[0].messageText}`);
    // Node's own module resolution wants the extension.
    fs.writeFileSync(path.join(outdir, `${name}.d.ts`), outputText.replace(/(from '\.\/\w+)'/g, "$1.js'"));
  }
}
