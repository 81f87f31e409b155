#!/usr/bin/env node
import { runProgram } from '@/lib/cli/commands/program';

await runProgram(process.argv.slice(2));
