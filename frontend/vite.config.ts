import react from "@vitejs/plugin-react";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vitest/config";

const server = process.env.OSA_SERVER ?? "http://127.0.0.1:8000";

/** The server sends NAME.gz, where there is one, to a browser that asks for NAME. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }, files) {
    for (const name of Object.keys(files).filter((name) => /\.(js|css)$/.test(name))) {
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name)), { level: 9 }));
    }
  },
};

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/static/" : "/",
  plugins: [react(), precompress],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: process.env.OSA_STATIC_DIR ?? "../osa/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1200,
    rolldownOptions: { checks: { moduleLevelDirective: false } }, // libraries carry hints for compilers that are not used here
  },
  // The Host header is kept, so that the server's origin checks pass.
  server: { host: "127.0.0.1", proxy: { "/api": { target: server }, "/ws": { target: server, ws: true } } },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
}));
