import type { CodegenConfig } from "@graphql-codegen/cli";

export default {
  schema: "../../schema.graphqls",
  documents: ["src/**/*.{ts,tsx}", "!src/generated"],
  generates: {
    "src/generated/": {
      preset: "client",
      presetConfig: { fragmentMasking: false },
      config: {
        scalars: { DateTime: "string", URL: "string", Amount: "string", Upload: "File", JSON: "Record<string, unknown>" },
        enumsAsTypes: true,
        useTypeImports: true,
      },
    },
  },
} satisfies CodegenConfig;
