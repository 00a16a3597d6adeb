import { AjvJsonSchemaValidator } from '@modelcontextprotocol/server/validators/ajv';
import { expect, test } from 'vitest';
import { apiFor } from '../../testing/api';
import { startTestServer } from '../../testing/server';
import { tools } from '../../tools/registry';
import { restRoutes } from '../rest';

test('the document needs no token, covers every route and tool, and agrees with real traffic', async () => {
  const { url, agent, admin } = await startTestServer();
  const document = await apiFor(url).ok('GET', '/openapi.json');
  const { paths, components, servers } = document;
  expect(servers).toEqual([{ url: `${url}/api/v1` }]);

  for (const { path, method } of restRoutes) {
    const inPath = paths[path][method.toLowerCase()].parameters.filter((parameter: any) => parameter.in === 'path');
    expect(inPath.map(({ name }: any) => `{${name}}`).sort()).toEqual((path.match(/\{\w+\}/g) ?? []).sort());
  }
  for (const [, pointer] of JSON.stringify(document).matchAll(/"\$ref":"#([^"]*)"/g))
    expect(document).toHaveProperty(pointer.split('/').slice(1));
  expect(Object.keys(components.schemas.Submission.discriminator.mapping)).toEqual(Object.keys(tools));
  expect(paths['/calls'].post.parameters).toMatchObject([{ name: 'Idempotency-Key', in: 'header' }]);

  const ajv = new AjvJsonSchemaValidator();
  const fits = (schema: object, value: unknown) => ajv.getValidator({ ...schema, components })(value).valid;
  const bodyOf = (part: any) => part.content['application/json'].schema;
  const submission = bodyOf(paths['/calls'].post.requestBody);
  expect(fits(submission, { tool: 'git_branch', params: { name: 'x' }, wait: 5 })).toBe(true);
  expect(fits(submission, { tool: 'git_branch', params: { nmae: 'x' } })).toBe(false);

  const pending = await agent.submit('git_branch', { name: 'x' });
  expect(fits(bodyOf(paths['/calls/{id}/approve'].post.requestBody), { digest: pending.plan.digest })).toBe(true);
  const { result } = await admin.approve(pending);
  expect(fits(components.schemas.GitBranchResult, result)).toBe(true);
  expect(fits(components.schemas.GitLogResult, result)).toBe(false);
  expect(fits(bodyOf(paths['/calls'].get.responses[200]), await admin.ok('GET', '/calls'))).toBe(true);
  expect(fits(bodyOf(components.responses.Refused), (await agent.request('GET', '/calls/none')).body)).toBe(true);
});
