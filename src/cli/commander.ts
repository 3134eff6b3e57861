// Importing a CommonJS package makes Node parse it for its exports first, which adds 3 ms to every start.
import { createRequire } from 'node:module';
import type * as Commander from '@commander-js/extra-typings';

export const { Command, CommanderError, InvalidArgumentError, Option } = createRequire(import.meta.url)(
  'commander',
) as typeof Commander;
