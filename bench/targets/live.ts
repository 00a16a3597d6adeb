import { setTimeout as sleep } from 'node:timers/promises';
import { withConsole } from '../kit/browser';
import { type Options, withGate } from '../kit/gate';
import { atMost, table, times } from '../kit/report';
import { interleave } from '../kit/timing';

/** Runs in the page: the wall-clock time of the first frame after the queue shows `text`. */
const whenShown = (text: string) => `new Promise((resolve) => {
  const look = () => document.querySelector('[aria-label=Queue]')?.textContent.includes('${text}')
    ? requestAnimationFrame(() => resolve(Date.now()))
    : requestAnimationFrame(look);
  look();
})`;

export const live = (options: Options) =>
  withGate(options, (gate) =>
    withConsole(gate, async (page) => {
      const repo = gate.box.repository();
      await gate.submit({ tool: 'git_branch', params: { name: 'under-review' }, repo });
      const submitOne = async (round: number) => {
        const name = `arrival-${round}-x`;
        const shown = page.evaluate<number>(whenShown(name));
        await sleep(150);
        const sent = Date.now();
        const call = await gate.submit({ tool: 'git_branch', params: { name }, repo });
        const milliseconds = (await shown) - sent;
        await gate.rest('agent', `/calls/${call.id}/cancel`, {});
        await sleep(150);
        return milliseconds;
      };
      const { visible } = await interleave({ visible: submitOne }, 40);
      table('Submission until the row is painted in the browser (ms)', ['Countersign', 'Median', 'Target', ''])(
        times(visible),
        ...atMost(visible.median, 100),
      );
    }),
  );
