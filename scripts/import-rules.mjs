// Behind `npm run imports`: checks the project in the current folder. Imports of types count.
import { cruise } from 'dependency-cruiser';
import extractTsConfig from 'dependency-cruiser/config-utl/extract-ts-config';
import { filesOfExtra, WIRING } from './extras.mjs';

/** Each layer imports only those before it. */
const LAYERS = [
  'lib/domain',
  'lib/runtime',
  'lib/adapters',
  'lib/serving',
  'lib/control/base',
  'lib/control/core',
  'lib/control/extras',
  'lib/api',
  'lib/client',
  'lib/cli',
  'lib/demo',
  'lib/bin',
  'components',
  'app',
];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });
const folders = (names) => `^(${names.join('|')})/`;

const forbidden = [
  ...LAYERS.slice(0, -1).map((layer, at) =>
    forbid(`${layer} imports a layer above it`, { path: folders([layer]) }, { path: folders(LAYERS.slice(at + 1)) }),
  ),
  forbid(
    'The domain and the runtime do no I/O',
    { path: '^lib/(domain|runtime)/' },
    { path: '^(node:)?(fs|net|http|https|child_process)(/|$)' },
  ),
  forbid(
    'The panel and the SDK take only types from the server',
    { path: folders(['app', 'components', 'lib/client']) },
    {
      path: '^lib/(adapters|serving|control|api|cli|demo|bin)/',
      // It does no I/O, and the SDK must fit a call to its model exactly as the server does.
      pathNot: '^lib/adapters/providers/quirks/rendered-call[.]ts$',
      dependencyTypesNot: ['type-only'],
    },
  ),
  forbid('The core imports an extra', { pathNot: [filesOfExtra(), WIRING] }, { path: filesOfExtra() }),
  forbid('An extra imports another', { path: filesOfExtra() }, { path: filesOfExtra(), pathNot: filesOfExtra('$1') }),
  forbid('Files import each other', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
];

/** The two folders, side by side, between which an import runs. The files that lie beside them count as one more. */
function siblingsOf(from, to) {
  const [one, other] = [from, to].map((file) => [...file.split('/').slice(0, -1), '*']);
  const depth = one.findIndex((name, at) => name !== other[at]);
  return depth < 0 ? undefined : [one, other].map((names) => names.slice(0, depth + 1).join('/'));
}

/** One line for each pair of folders that lies on a cycle. */
function folderCycles(modules) {
  const imports = new Map();
  for (const { source, dependencies } of modules) {
    for (const { resolved } of dependencies.filter(({ followable }) => followable)) {
      const [from, to] = siblingsOf(source, resolved) ?? [];
      if (from) imports.set(from, (imports.get(from) ?? new Map()).set(to, `${source} → ${resolved}`));
    }
  }
  const reachedFrom = (folder) => {
    const reached = new Set([folder]);
    for (const next of reached) for (const to of imports.get(next)?.keys() ?? []) reached.add(to);
    return reached;
  };
  return [...imports].flatMap(([from, targets]) =>
    [...targets]
      .filter(([to]) => reachedFrom(to).has(from))
      .map(([to, example]) => `Folders lie on a cycle: ${from} → ${to}, as in ${example}`),
  );
}

const { output } = await cruise(
  ['app', 'components', 'lib'],
  {
    validate: true,
    ruleSet: { forbidden, options: { tsConfig: { fileName: 'tsconfig.json' } } },
    exclude: { path: 'node_modules|/generated/|[.]test[.]ts$' },
    tsPreCompilationDeps: true,
  },
  {},
  { tsConfig: extractTsConfig('tsconfig.json') },
);
const faults = [
  ...output.summary.violations.map(({ rule, from, to }) => `${rule.name}: ${from} → ${to}`),
  ...folderCycles(output.modules),
];
console.log(faults.join('\n') || `The imports of ${output.modules.length} files keep the rules.`);
process.exitCode = faults.length ? 1 : 0;
