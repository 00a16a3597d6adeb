/** @type {import('next').NextConfig} */
export default {
  // The server hands out these files itself, so Next costs it no start-up time or memory.
  output: 'export',
  // `npm run typecheck` covers the console together with the server.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
};
