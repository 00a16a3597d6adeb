import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { freshDatabaseUrl } from '../db/testing/databases';
import { addChannel } from '../notify/testing/channels';
import { startReceiver } from '../notify/testing/receiver';
import { openLog } from '../storage';
import { createProduct } from '../testing/product';

const PLACES = ['url', 'config', 'stderr', 'commit', 'message', 'file', 'intent', 'reason'] as const;

async function everyTable(settings: { data: string; databaseUrl?: string }) {
  const log = await openLog(settings);
  const models = Object.keys(log.queries).filter((name) => log.queries[name]?.findMany);
  const rows = await Promise.all(models.map((name) => log.queries[name].findMany())).finally(() => log.close());
  return JSON.stringify(rows, (_key, value) => (typeof value === 'bigint' ? String(value) : value));
}

test('planted credentials reach no table, log, export, webhook or live event', async () => {
  const planted = Object.fromEntries(PLACES.map((place) => [place, randomBytes(18).toString('hex')]));
  const token = (place: (typeof PLACES)[number]) => `ghp_${planted[place]}`;
  const databaseUrl = await freshDatabaseUrl();
  const product = createProduct({ DATABASE_URL: databaseUrl, COUNTERSIGN_LOG_LEVEL: 'debug' });
  onTestFinished(product.remove);
  await product.start();
  const repo = product.box.repository();
  const admin = await product.addPerson('admin');
  const agent = await product.addAgent('builder', '--repo', repo);
  const { receiver } = await addChannel(admin, 'webhook');

  const remote = await startReceiver();
  onTestFinished(remote.stop);
  remote.answer = (response) =>
    response.writeHead(403, { 'content-type': 'text/plain' }).end(`Expired: ${token('stderr')}`);
  const withPassword = (place: 'url' | 'config') => remote.url.replace('://', `://user:${planted[place]}@`);
  product.box.sh(
    `git remote add origin ${withPassword('config')}; echo key=${token('commit')} >settings
     git add .; git commit -qm 'Use ${token('message')}'; echo ${token('file')} >>readme`,
    repo,
  );

  const feed = await fetch(`${product.url()}/api/trpc/live.feed?input={"afterSeq":0}`, {
    headers: { authorization: `Bearer ${admin.token}` },
  });
  let live = '';
  const collect = new WritableStream({
    write(text) {
      live += text;
    },
  });
  feed.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(collect)
    .catch(() => {});

  await agent.request('POST', '/calls', { tool: 'git_clone', params: { url: withPassword('url'), path: 'copy' } });
  const fetched = await admin.approve(await agent.submit('git_fetch', {}, { intent: `With ${token('intent')}` }));
  expect(fetched.error.message).toContain('Expired: [redacted]');
  expect((await agent.submit('git_diff')).result.diff).toContain('readme');
  expect((await agent.submit('git_show', { ref: 'HEAD', path: 'settings' })).status).toBe('succeeded');
  await agent.submit('git_log');
  await admin.approve(await agent.submit('git_add', { paths: ['readme'] }));
  await admin.approve(await agent.submit('git_commit', { message: 'Add a line' }));
  const push = await agent.submit('git_push');
  await expect.poll(() => receiver.calls().map(({ id }) => id)).toContain(push.id);
  await admin.ok('POST', `/calls/${push.id}/deny`, { reason: `Revoke ${token('reason')}` });
  await expect.poll(() => live).toContain('call.denied');

  const outlets = {
    tables: await everyTable({ data: product.box.data, databaseUrl }),
    log: product.output(),
    jsonl: (await admin.request('GET', '/audit/export')).text,
    csv: (await admin.request('GET', '/audit/export?format=csv')).text,
    webhooks: JSON.stringify(receiver.requests),
    live,
  };
  for (const [outlet, text] of Object.entries(outlets)) {
    const leaked = PLACES.filter((place) => text.includes(planted[place]));
    expect({ outlet, leaked, hasThePush: text.includes(push.id) }).toEqual({ outlet, leaked: [], hasThePush: true });
  }
});
