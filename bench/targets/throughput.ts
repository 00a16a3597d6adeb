import autocannon from 'autocannon';
import { freePort } from '../../server/db/testing/cluster';
import { type Options, withGate } from '../kit/gate';
import { bearer } from '../kit/http';
import { startNodeServer } from '../kit/processes';
import { atLeast, figure, table } from '../kit/report';
import { interleave } from '../kit/timing';

const ECHO = `require('node:http').createServer((request, response) => request.pipe(response)).listen(process.argv[1], '127.0.0.1')`;

export const throughput = (options: Options) =>
  withGate(
    options,
    async (gate) => {
      const port = await freePort();
      const stopEcho = await startNodeServer(['-e', ECHO, String(port)], port, gate.box.env);
      let made = 0;
      // Planning a clone contacts no remote, and none of these is approved.
      const body = () =>
        JSON.stringify({
          tool: 'git_clone',
          params: { url: 'https://example.com/acme/app.git', path: `clone-${made++}` },
        });
      const perSecond = (url: string, request: autocannon.Request) => async () => {
        const headers = { ...bearer(gate.tokens.agent), 'content-type': 'application/json' };
        const result = await autocannon({
          url,
          connections: 32,
          duration: 3,
          method: 'POST',
          headers,
          requests: [request],
        });
        if (result.non2xx + result.errors > 0) throw new Error(`${url} refused requests`);
        return result.requests.total / result.duration;
      };
      try {
        const { echo, own } = await interleave(
          {
            // One prepared request, so that the load generator holds the echo back as little as it can.
            echo: perSecond(`http://127.0.0.1:${port}/`, { body: body() }),
            own: perSecond(`${gate.url()}/api/v1/calls`, { setupRequest: (request) => ({ ...request, body: body() }) }),
          },
          3,
        );
        if ((await gate.rest('admin', '/calls?status=failed')).items.length > 0)
          throw new Error('Some clones failed to plan');
        const row = table('Submitting clone calls on 32 connections (per second)', [
          'Bare echo',
          'Countersign',
          'Ratio',
          'Target',
          '',
        ]);
        row(figure(echo.median), figure(own.median), ...atLeast(own.median / echo.median, 0.06));
      } finally {
        stopEcho();
      }
    },
    { COUNTERSIGN_MAX_UNFINISHED_CALLS: '1000000', COUNTERSIGN_MAX_CALLS_PER_MINUTE: '1000000' },
  );
