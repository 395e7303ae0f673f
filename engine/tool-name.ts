// How tools are named in policies, mandates and receipts.

/**
 * Whether a name, or a rule's pattern, is written as Arcade writes its tools: `Toolkit.Tool`. It does not say
 * where a call runs. The call's action says that.
 */
export const isArcadeName = (tool: string): boolean => tool.includes('.');

const RENAMED_HOST_TOOLS = new Map([
  ['process_manage', 'process'],
  ['cronjob_manage', 'cronjob'],
  ['todo_list', 'todo'],
]);

/** The one name under which rules know a host's tool, however a version of the host spells it. */
export function hostToolName(tool: string): string {
  const name = tool.toLowerCase();
  return RENAMED_HOST_TOOLS.get(name) ?? name;
}
