import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, SetupError } from '../errors';
import type { StorageSettings } from '../settings';
import { writeDurably } from './durable-file';
import { Fault } from './fault';

export type KeyLocation = Pick<StorageSettings, 'data' | 'signingKey'>;

export const signingKeyFile = ({ data, signingKey }: KeyLocation): string =>
  signingKey ?? path.join(data, 'signing-key.pem');

export class KeyElsewhere extends Fault {
  constructor(file: string) {
    super(
      `This host does not have the log's signing key. Copy it to ${file} from a host that has it, or use that host.`,
    );
  }
}

/** On a host that lacks the key: its public half, as the database recorded it. */
export const recordedKeyFile = ({ data }: KeyLocation): string => path.join(data, 'signing-key.public.pem');

export const lacksSigningKey = (location: KeyLocation): boolean =>
  !existsSync(signingKeyFile(location)) && existsSync(recordedKeyFile(location));

/** The private Ed25519 key, made on first use. Of processes that make one together, all get the first one's. */
export async function loadSigningKey(location: KeyLocation): Promise<KeyObject> {
  const file = signingKeyFile(location);
  if (lacksSigningKey(location)) throw new KeyElsewhere(file);
  if (!existsSync(file)) {
    const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
    await writeDurably(file, pem.toString(), 'keep').catch((error) => {
      throw new SetupError(`Cannot make the signing key ${file} (${messageOf(error)}).`);
    });
  }
  return readKey(file, createPrivateKey);
}

/** Unlike `loadSigningKey`, it makes no key. */
export async function findPublicKey(location: KeyLocation): Promise<KeyObject | undefined> {
  const file = [signingKeyFile(location), recordedKeyFile(location)].find(existsSync);
  return file ? readPublicKey(file) : undefined;
}

export const loadPublicKey = async (location: KeyLocation): Promise<KeyObject> =>
  (await findPublicKey(location)) ?? publicHalf(await loadSigningKey(location));

export const readPublicKey = (file: string): Promise<KeyObject> => readKey(file, createPublicKey);

const publicHalf = (key: KeyObject): KeyObject => (key.type === 'public' ? key : createPublicKey(key));

export const publicPem = (key: KeyObject): string => publicHalf(key).export({ type: 'spki', format: 'pem' }).toString();

/** The public key as it stands between the lines of its PEM, which is how a signed statement names it. */
export const keyText = (key: KeyObject): string =>
  publicHalf(key).export({ type: 'spki', format: 'der' }).toString('base64');

async function readKey(file: string, parse: (pem: string) => KeyObject): Promise<KeyObject> {
  try {
    const key = parse(new TextDecoder().decode(await readFile(file)).trim());
    if (key.asymmetricKeyType !== 'ed25519') throw new Error(`it is ${key.asymmetricKeyType}`);
    return key;
  } catch (error) {
    throw new SetupError(`Cannot read ${file} as an Ed25519 key in PEM form (${messageOf(error)}).`);
  }
}
