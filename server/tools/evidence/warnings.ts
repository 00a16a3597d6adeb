import type { FileChange, Warning } from '../plan';
import { MAX_SCAN_BYTES } from './patch-reader';

const MAX_NAMED = 5;

export function secretWarnings(files: Pick<FileChange, 'path' | 'secrets'>[], fullyScanned: boolean): Warning[] {
  const places = files.flatMap(({ path, secrets = [] }) =>
    secrets.map(({ rule, line }) => `${path}${line ? ` line ${line}` : ''} (${rule})`),
  );
  const more = places.length > MAX_NAMED ? ` and ${places.length - MAX_NAMED} more` : '';
  const warnings: Warning[] = [];
  if (places.length) {
    const message = `Holds what looks like a secret: ${places.slice(0, MAX_NAMED).join(', ')}${more}.`;
    warnings.push({ level: 'danger', code: 'secret', message });
  }
  if (!fullyScanned) {
    const message = `Only the first ${MAX_SCAN_BYTES / 2 ** 20} MiB of these changes were scanned for secrets.`;
    warnings.push({ level: 'danger', code: 'scan-incomplete', message });
  }
  return warnings;
}
