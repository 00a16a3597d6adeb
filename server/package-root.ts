import { fileURLToPath } from 'node:url';

/** A file that ships with the package. `server/` and the bundle's `dist/` are both one level below its root. */
export const packagePath = (relative: string): string => fileURLToPath(new URL(`../${relative}`, import.meta.url));
