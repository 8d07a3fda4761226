// Finds the executable, which is in a package of its own for each platform.

import { createRequire } from 'node:module';

import { TtydriveError } from './errors.js';

export function binary(): string {
  const platform = `ttydrive-${process.platform}-${process.arch}`;
  try {
    return process.env.TTYDRIVE_BINARY || createRequire(import.meta.url).resolve(`${platform}/ttydrive`);
  } catch {
    const hint = 'install ttydrive with its optional dependencies, on Linux or macOS';
    throw new TtydriveError({ kind: 'daemon', message: `the package ${platform} is missing`, hint });
  }
}
