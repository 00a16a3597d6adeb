import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { freePort } from '../../server/db/testing/cluster';
import { connectMcp } from './http';
import { run, startNodeServer } from './processes';

const PEER = '@cyanheads/git-mcp-server';
const VERSION = '2.15.3';

/** A git MCP server with no gate and no log. It is installed outside the project, being no dependency of it. */
export async function startPeer(env: NodeJS.ProcessEnv) {
  const prefix = path.join(os.homedir(), '.cache', `countersign-bench-peer-${VERSION}`);
  const entry = path.join(prefix, 'node_modules', PEER, 'dist/index.js');
  if (!existsSync(entry)) await run('npm', ['install', '--prefix', prefix, '--ignore-scripts', `${PEER}@${VERSION}`]);
  const port = await freePort();
  const stop = await startNodeServer([entry], port, {
    ...env,
    NODE_ENV: 'production',
    MCP_TRANSPORT_TYPE: 'http',
    MCP_HTTP_HOST: '127.0.0.1',
    MCP_HTTP_PORT: String(port),
    MCP_LOG_LEVEL: 'error',
    LOGS_DIR: path.join(env.HOME ?? prefix, 'logs'),
    GIT_SIGN_COMMITS: 'false',
  });
  return { call: await connectMcp(`http://127.0.0.1:${port}/mcp`), stop };
}
