import { z } from 'zod';
import { callErrorSchema, callSchema } from '../../calls/call';
import { tools } from '../../tools/registry';
import type { Tool } from '../../tools/tool';
import { submissionSchema } from '../routers/calls';

export type Schema = z.core.JSONSchema.JSONSchema;

export const ref = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });

const pascalCase = (name: string) => name.replace(/(?:^|_)(\w)/g, (_, letter) => letter.toUpperCase());

const replaceWith = (schema: object, replacement: Schema) => {
  for (const key of Object.keys(schema)) Reflect.deleteProperty(schema, key);
  Object.assign(schema, replacement);
};

export function schemaOf(type: z.ZodType, io: 'input' | 'output', { expandCall = false } = {}): Schema {
  const { $schema, ...schema } = z.toJSONSchema(type, {
    io,
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      // Answers may gain fields, which must not break a generated client.
      if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      if (zodSchema === (callSchema as unknown) && !expandCall) replaceWith(jsonSchema, ref('Call'));
    },
  });
  return schema;
}

const entries = Object.entries<Omit<Tool, 'plan' | 'inspect'>>(tools);

function toolSchemas([name, { description, params, result, errors }]: (typeof entries)[number]): [string, Schema][] {
  const title = pascalCase(name);
  const { properties, ...submission } = schemaOf(submissionSchema, 'input');
  const parameters = schemaOf(params, 'input');
  const ownErrors = Object.entries(errors).map(([code, meaning]) => `- \`${code}\`: ${meaning}`);
  const request: Schema = {
    ...submission,
    description: [description, ownErrors.join('\n')].filter(Boolean).join('\n\n'),
    properties: { ...properties, tool: { type: 'string', const: name }, params: ref(`${title}Params`) },
    required: parameters.required?.length ? ['tool', 'params'] : ['tool'],
  };
  return [
    [`${title}Submission`, request],
    [`${title}Params`, parameters],
    [`${title}Result`, schemaOf(result, 'output')],
  ];
}

function callWithResults(): Schema {
  const call = schemaOf(callSchema, 'output', { expandCall: true });
  const result: Schema = {
    description: "The tool's result, once the call has succeeded. That of a read is sent once, to its agent",
    anyOf: [...entries.map(([name]) => ref(`${pascalCase(name)}Result`)), { type: 'object' }, { type: 'null' }],
  };
  return { ...call, properties: { ...call.properties, result } };
}

export function componentSchemas(): Record<string, Schema> {
  const mapping = Object.fromEntries(entries.map(([name]) => [name, ref(`${pascalCase(name)}Submission`).$ref]));
  return {
    Submission: {
      oneOf: Object.values(mapping).map(($ref) => ({ $ref })),
      discriminator: { propertyName: 'tool', mapping },
    },
    Call: callWithResults(),
    Refusal: schemaOf(z.object({ error: callErrorSchema }), 'output'),
    ...Object.fromEntries(entries.flatMap(toolSchemas)),
  };
}
