import { Hosts } from '../../main/gate/hosts.ts';
import { hermesAdapter } from '../../main/hosts/hermes/adapter.ts';
import type { JsonObject } from '../json.ts';
import { analyse } from './analyse.ts';
import type { Effects } from './effects.ts';
import type { Surroundings } from './recorder.ts';

const { actionOf } = new Hosts([hermesAdapter({})]);

export function effectsOf(tool: string, input: JsonObject, surroundings: Surroundings): Effects {
  return analyse({ tool, input, action: actionOf(tool, input) }, surroundings);
}
