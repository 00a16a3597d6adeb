import { onTestFinished } from 'vitest';
import type { Api } from '../../testing/api';
import { startReceiver } from './receiver';

/** A channel with a receiver of its own, which ends with the test. */
export async function addChannel(admin: Api, kind: 'slack' | 'webhook') {
  const receiver = await startReceiver();
  onTestFinished(receiver.stop);
  const channel = await admin.ok('POST', '/channels', { kind, name: kind, url: receiver.url });
  const deliveries = async (type = 'calls.pending') =>
    (await admin.ok('GET', `/deliveries?channelId=${channel.id}&limit=600`)).items.filter((item) => item.type === type);
  return { receiver, channel, deliveries, test: () => admin.ok('POST', `/channels/${channel.id}/test`) };
}
