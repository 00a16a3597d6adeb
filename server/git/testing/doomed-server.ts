// Stands in for a server that a test kills: runs one call, given as JSON, through a toolbox of its own.
import { openToolbox } from '../../tools/toolbox';

const { options, request, site } = JSON.parse(process.argv[2]);
const toolbox = await openToolbox({ ...options, trustedConfig: async () => [] });
const planned = await toolbox.plan(request, site);
await planned.run({ signal: new AbortController().signal, onProgress() {}, onOutput() {} });
