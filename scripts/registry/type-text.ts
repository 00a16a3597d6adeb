import { z } from 'zod';

export type Schema = z.core.JSONSchema.JSONSchema;

export interface Field {
  name: string;
  schema: Schema;
  required: boolean;
}

export const schemaOf = (type: z.ZodType, io: 'input' | 'output'): Schema =>
  z.toJSONSchema(type, { io, unrepresentable: 'any' });

export const fieldsOf = ({ properties = {}, required = [] }: Schema): Field[] =>
  Object.entries(properties).map(([name, schema]) => ({
    name,
    schema: schema as Schema,
    required: required.includes(name),
  }));

export const docComment = (text: string | undefined): string =>
  text ? `/** ${text.replaceAll('*/', '*\\/').replace(/\s+/g, ' ')} */\n` : '';

/** The TypeScript for a JSON Schema as zod writes them. `member` words one field of an object. */
export function typeText(schema: Schema, member: (field: Field) => string): string {
  const choices = schema.anyOf ?? schema.oneOf ?? [schema.type].flat().map((type) => ({ ...schema, type }));
  if (choices.length > 1) return choices.map((choice) => typeText(choice, member)).join(' | ');
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  switch (schema.type) {
    case 'array': {
      const item = typeText((schema.items ?? {}) as Schema, member);
      return /^(\w+|\{.*\})$/s.test(item) && !item.includes('} | {') ? `${item}[]` : `(${item})[]`;
    }
    case 'object': {
      const members = fieldsOf(schema).map(member);
      const others = schema.additionalProperties && typeText(schema.additionalProperties as Schema, member);
      if (members.length === 0) return `Record<string, ${others || 'never'}>`;
      return `{ ${[...members, ...(others ? [`[key: string]: ${others}`] : [])].join('; ')} }`;
    }
    case 'integer':
      return 'number';
    default:
      return String(schema.type ?? 'unknown');
  }
}
