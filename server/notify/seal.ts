import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { type KeyLocation, loadSigningKey } from '../audit/signing-key';

const CIPHER = 'aes-256-gcm';
const [IV_BYTES, TAG_BYTES] = [12, 16];

/** Whoever has these can post to the receiver, or pass for this server. */
export interface Target {
  url: string;
  secret?: string;
}

/** Derived from the signing key, because that lies outside the database and is the same on every host. */
async function sealingKey(location: KeyLocation): Promise<Uint8Array> {
  const material = (await loadSigningKey(location)).export({ type: 'pkcs8', format: 'der' });
  return new Uint8Array(hkdfSync('sha256', material, '', 'countersign channels', 32));
}

export async function seal(location: KeyLocation, target: Target): Promise<string> {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, await sealingKey(location), iv);
  return Buffer.concat([iv, cipher.update(JSON.stringify(target)), cipher.final(), cipher.getAuthTag()]).toString(
    'base64',
  );
}

/** Undefined if it was sealed under another key. */
export async function unseal(location: KeyLocation, sealed: string): Promise<Target | undefined> {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv(CIPHER, await sealingKey(location), bytes.subarray(0, IV_BYTES));
  try {
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    return JSON.parse(
      Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString(),
    );
  } catch {
    return undefined;
  }
}
