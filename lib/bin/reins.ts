#!/usr/bin/env node
import { runProgram } from '@/lib/cli/program';

await runProgram(process.argv.slice(2));
