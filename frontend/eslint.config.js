import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import { readdirSync } from "node:fs";
import typescript from "typescript-eslint";

const features = readdirSync(new URL("src/features", import.meta.url));

/** Imports point down: app → features → components → lib. One feature does not import another. */
function forbid(folder, others) {
  const regex = `^(@/|(\\.\\./)+)(${others.join("|")})(/|$)`;
  const message = "Imports point down: app → features → components → lib, and never from one feature to another.";
  return {
    files: [`src/${folder}/**`],
    rules: { "no-restricted-imports": ["error", { patterns: [{ regex, message }] }] },
  };
}

export default defineConfig(
  { ignores: ["src/lib/api/schema.d.ts"] },
  js.configs.recommended,
  typescript.configs.recommended,
  hooks.configs.flat.recommended,
  {
    languageOptions: { globals: { URL: "readonly" } },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] },
  },
  forbid("lib", ["app", "features", "components"]),
  forbid("components", ["app", "features"]),
  features.map((feature) =>
    forbid(`features/${feature}`, [
      "app",
      ...features.filter((other) => other !== feature).map((other) => `(features/)?${other}`),
    ]),
  ),
);
