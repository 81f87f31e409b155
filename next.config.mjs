// Not TypeScript: every start reads this file, and would have to load a compiler for it.

/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  devIndicators: false,
  // `npm run typecheck` does this, and a first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
  images: { unoptimized: true },
  // Pages hold no data, so going back to one need not ask the server again.
  experimental: { staleTimes: { dynamic: 3600 }, serverSourceMaps: false, turbopackSourceMaps: false },
  redirects: async () => [{ source: '/settings', destination: '/settings/members', permanent: false }],
};

export default config;
