// What is known of the hosts' own tools, so that a rule which misnames one can be pointed out.
import { hostToolName } from '../tool-name.ts';

/** How a host spells what a policy spells otherwise. */
export interface HostSpelling {
  title: string;
  /** Each of the host's names that is replaced before any rule is tried, with the policy's name. */
  toolNames: ReadonlyMap<string, string>;
  /** Matches a permission of the host's own settings, such as `Bash(git push:*)`. */
  permissionSyntax?: RegExp;
}

/** The inputs of the tools that rules most often match on. */
const INPUTS = new Map(
  Object.entries({
    terminal: 'command workdir background timeout pty notify_on_complete watch_patterns description',
    write_file: 'path content cross_profile',
    read_file: 'path offset limit pages',
    patch: 'path mode old_string new_string replace_all patch edits cross_profile',
    search_files: 'pattern target path file_glob limit offset output_mode context',
    execute_code: 'code',
    process: 'action session_id data timeout offset limit',
    web_search: 'query limit',
    web_extract: 'urls url char_limit prompt',
    browser_navigate: 'url',
  }).map(([tool, inputs]) => [tool, inputs.split(' ')]),
);

/** Other names that people give those inputs. */
const INPUT_SYNONYMS: Record<string, string[]> = {
  command: ['cmd', 'script', 'args', 'shell', 'run'],
  workdir: ['cwd', 'dir', 'directory', 'folder'],
  path: ['file', 'file_path', 'filepath', 'filename', 'file_name'],
  code: ['script', 'source'],
};

const OTHER_TOOLS =
  `cronjob delegate_task memory skill_manage send_message computer_use browser_click browser_type
  browser_press browser_console browser_exec image_generate kanban_create manage_connections`.split(/\s+/);

export const HOST_TOOLS = [...INPUTS.keys(), ...OTHER_TOOLS];

/** The main input comes first. Undefined for a tool whose inputs are not known. */
export const inputsOf = (tool: string): string[] | undefined => INPUTS.get(hostToolName(tool));

export function inputMeantBy(synonym: string, inputs: string[]): string | undefined {
  return inputs.find((input) => INPUT_SYNONYMS[input]?.includes(synonym));
}
