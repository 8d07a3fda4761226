#!/usr/bin/env node
// The `ttydrive` command of the npm package.

import { binary } from './binary.js';

const path = binary();
process.execve?.(path, [path, ...process.argv.slice(2)], process.env);
