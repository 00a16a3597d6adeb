import type { StorageSettings } from '../settings';

export function requireSharedKey(_settings: StorageSettings, _others: { name: string; keyId: string }[]): string {
  return '';
}
