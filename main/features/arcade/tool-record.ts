import type { ToolDefinition, ValueSchema } from '@arcadeai/arcadejs/resources/tools/tools';
import type { JsonObject } from '../../../engine/json.ts';
import type { ToolRecord } from '../../protocol/catalog.ts';

const SCHEMA_TYPES = ['string', 'integer', 'number', 'boolean'];

function schemaOf({ val_type, inner_val_type = '', enum: choices }: ValueSchema): JsonObject {
  if (val_type === 'array')
    return { type: 'array', items: schemaOf({ val_type: inner_val_type, enum: choices }) };
  // Arcade's `json` is any value.
  if (!SCHEMA_TYPES.includes(val_type)) return {};
  return choices?.length ? { type: val_type, enum: choices } : { type: val_type };
}

export function toRecord(definition: ToolDefinition): ToolRecord {
  const parameters = definition.input?.parameters ?? [];
  const needs = definition.requirements?.authorization;
  const provider = needs?.provider_id || needs?.id;
  const missingSecrets = definition.requirements?.secrets
    ?.filter(({ met }) => met === false)
    .map(({ key }) => key);
  const properties = parameters.map(({ name, description, value_schema }) => [
    name,
    { ...schemaOf(value_schema ?? { val_type: 'json' }), ...(description && { description }) },
  ]);
  return {
    name: definition.qualified_name,
    description: definition.description ?? undefined,
    parameters: {
      type: 'object',
      properties: Object.fromEntries(properties),
      required: parameters.filter(({ required }) => required).map(({ name }) => name),
    },
    behavior: definition.metadata?.behavior,
    signIn: provider
      ? {
          provider,
          isInstance: !needs?.provider_id || undefined,
          providerType: needs?.provider_type ?? 'oauth2',
          scopes: needs?.oauth2?.scopes ?? [],
        }
      : undefined,
    missingSecrets: missingSecrets?.length ? missingSecrets : undefined,
  };
}
