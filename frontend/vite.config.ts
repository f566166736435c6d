import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const server = process.env.OSA_SERVER ?? "http://127.0.0.1:8000";

export default defineConfig(({ command }) => ({
  base: command === "build" ? "/static/" : "/",
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: process.env.OSA_STATIC_DIR ?? "../osa/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1200,
  },
  // The Host header is kept, so that the server's origin checks pass.
  server: { host: "127.0.0.1", proxy: { "/api": { target: server }, "/ws": { target: server, ws: true } } },
  test: { include: ["src/**/*.test.{ts,tsx}"] },
}));
