#!/usr/bin/env node
import { engine, keepCompiledCode } from './load.ts';

await (await engine.command())(keepCompiledCode);
