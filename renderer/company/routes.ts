// This screen's route id is a setting of the dial, the gallery, or the plan for a source.
import { navigate } from '../ui/index.ts';

export const GALLERY = 'templates';
const PLAN = 'plan/';

export const show = (id?: string): void => navigate({ screen: 'company', id });
export const showPlan = (source: string): void => show(PLAN + source);

export function sourceIn(id: string | undefined): string | undefined {
  return id?.startsWith(PLAN) ? id.slice(PLAN.length) : undefined;
}
