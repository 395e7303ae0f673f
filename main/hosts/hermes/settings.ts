// Reads single settings from a profile's config.yaml and .env.
import type { Json } from '../../../engine/json.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';
import { valueAt } from './yaml-edit.ts';

export type Variables = Map<string, string>;

export const YES = ['1', 'true', 'yes', 'on'];

export const setting = (config: Json, key: string): string =>
  String(valueAt(config, key.split('.')) ?? '').toLowerCase();
export const isOn = (variables: Variables, name: string): boolean =>
  YES.includes(variables.get(name)?.toLowerCase() ?? '');

export function readVariables(profile: HermesProfile): Variables {
  const assignment = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]*)/gm;
  const found = (readProfileFile(profile, '.env') ?? '').matchAll(assignment);
  return new Map(found.map(([, name = '', value = '']) => [name, value]));
}
