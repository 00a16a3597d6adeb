import { Connection, DEFAULT_URL } from './connection';

/** `COUNTERSIGN_PORT` is the server's own setting: where it is set for the whole machine, clients follow it. */
export function urlFromEnvironment(): string {
  const { COUNTERSIGN_URL: url, COUNTERSIGN_PORT: port } = process.env;
  return url?.trim() || (port ? `http://127.0.0.1:${port}` : DEFAULT_URL);
}

/** `""` if there is none. */
export function tokenFromEnvironment(): string {
  const { COUNTERSIGN_TOKEN: token, COUNTERSIGN_TOKEN_FILE: file } = process.env;
  return (token || (file ? process.getBuiltinModule('node:fs').readFileSync(file, 'utf8') : '')).trim();
}

export const connect = ({ url, token }: { url?: string; token?: string } = {}): Connection =>
  new Connection(url ?? urlFromEnvironment(), token ?? tokenFromEnvironment());
