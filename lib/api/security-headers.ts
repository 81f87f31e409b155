/** For every response that sets none of its own: whatever text it holds, a browser may not run or frame it. */
export const INERT: [string, string][] = [
  ['x-content-type-options', 'nosniff'],
  ['content-security-policy', "default-src 'none'; frame-ancestors 'none'"],
];
