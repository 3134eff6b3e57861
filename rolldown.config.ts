import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { defineConfig } from 'rolldown';
import { hashRewriterSources } from './src/jvm/fingerprint.ts';

const sources = readdirSync('src', { recursive: true, encoding: 'utf8' }).map((file) => `src/${file}`);
const workers = sources.filter((file) => file.endsWith('.worker.ts'));
const pages = sources.filter((file) => file.endsWith('.page.tsx'));

// These share one chunk, since Node takes half a millisecond to load each file.
const AT_EVERY_START = /src.(base.(errors|files|paths|text)|jvm.recording.ending|android.scan.result)\.ts$/;

export default defineConfig([
  {
    input: {
      cli: 'src/cli/main.ts',
      index: 'src/index.ts',
      ...Object.fromEntries(workers.map((file) => [basename(file, '.ts'), file])),
    },
    platform: 'node',
    transform: { define: { BUNDLED_REWRITER_HASH: JSON.stringify(hashRewriterSources()) } },
    external: /^[^./](?!rc\/)/,
    output: { dir: 'dist', cleanDir: true, codeSplitting: { groups: [{ name: 'common', test: AT_EVERY_START }] } },
  },
  // The script of each HTML report, which the report inlines.
  ...pages.map((file) => ({
    input: file,
    output: { file: `dist/${basename(file, '.tsx')}.js`, format: 'iife' as const, minify: true },
  })),
]);
