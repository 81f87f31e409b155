const forbid = (name, from, to) => ({ name, severity: 'error', from: { path: from, pathNot: '\\.test\\.ts$' }, to });

/** Imports point one way: bin → api → control → runtime → domain. Adapters implement ports. */
module.exports = {
  forbidden: [
    forbid('domain-stands-alone', '^lib/domain', { path: '^(lib/(?!domain)|app|components)' }),
    forbid('domain-does-no-io', '^lib/(domain|runtime)', { path: '^(node:)?(fs|net|http|https|child_process)(/|$)' }),
    forbid('runtime-imports-domain', '^lib/runtime', { path: '^(lib/(?!domain|runtime)|app|components)' }),
    forbid('adapters-implement-ports', '^lib/adapters', { path: '^(lib/(control|api|bin)|app|components)' }),
    forbid('control-below-api', '^lib/control', { path: '^(lib/(api|bin)|app|components)' }),
    forbid('api-below-bin', '^lib/api', { path: '^(lib/bin|app|components)' }),
    forbid('clients-use-the-api', '^(app|components|lib/client)', {
      path: '^lib/(adapters|control|api|bin)',
      dependencyTypesNot: ['type-only'],
    }),
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules|generated' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
  },
};
