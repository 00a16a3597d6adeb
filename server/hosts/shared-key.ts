import { existsSync } from 'node:fs';
import { type KeyLocation, keyText, loadSigningKey, signingKeyFile } from '../audit/signing-key';
import { SetupError } from '../errors';

/** The id of this host's key. Only the first host may make one: an auditor checks the whole log with one public key. */
export async function requireSharedKey(location: KeyLocation, others: { name: string; keyId: string }[]) {
  const file = signingKeyFile(location);
  const keyId = others.length === 0 || existsSync(file) ? keyText(await loadSigningKey(location)) : undefined;
  const other = others.find((host) => host.keyId !== keyId);
  if (other) {
    const found = keyId ? `${file} is another key` : 'this one has none';
    throw new SetupError(
      `All hosts sign the log with one key, and ${found}. Copy signing-key.pem from host "${other.name}" to ${file}, or name it with --signing-key.`,
    );
  }
  return keyId as string;
}
