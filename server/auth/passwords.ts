import { randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { z } from 'zod';

export const passwordSchema = z.string().min(8, 'A password needs at least 8 characters').max(1024);

/** One of OWASP's equivalent scrypt settings, chosen for its small memory use. */
const COST = { N: 2 ** 14, r: 8, p: 5 };
const SCHEME = `scrypt-${COST.N}-${COST.r}-${COST.p}`;

const derive = (password: string, salt: string) =>
  promisify<string, string, number, ScryptOptions, Buffer>(scrypt)(password.normalize('NFKC'), salt, 32, COST);

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return [SCHEME, salt, (await derive(password, salt)).toString('hex')].join(':');
}

/** Takes as long without a stored hash, so that timing does not tell who has an account. */
export async function checkPassword(password: string, stored: string | null | undefined): Promise<boolean> {
  const [, salt = '', key] = stored?.split(':') ?? [];
  const derived = await derive(password, salt);
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'hex'));
}
