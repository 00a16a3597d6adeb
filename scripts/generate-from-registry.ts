import { writeFileSync } from 'node:fs';
import { clientContract } from './registry/client-contract';
import { toolsReference } from './registry/tools-reference';

writeFileSync('client/contract.ts', clientContract());
writeFileSync('docs/tools.md', toolsReference());
