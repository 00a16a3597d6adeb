import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

export type JsonObject = Record<string, unknown>;

/** RFC 8785, so that equal values give equal bytes in any language. */
export const canonicalJson = (value: object): string => canonicalize(value) as string;

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data);

export const hashOf = (value: object): string => sha256(canonicalJson(value));
