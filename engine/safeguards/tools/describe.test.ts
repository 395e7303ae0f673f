import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome } from '../../../test/support/everyday-home.ts';
import { hasSharedCases, sharedCase } from '../../../test/support/shared-cases.ts';

let home;
beforeAll(() => void (home = everydayHome()));
afterAll(() => home.remove());

const judge = (tool, input = {}, options = {}) => home.judge({ tool, input }, options);

test.each([
  ['mcp_slack_post_message', { channel: '#general', text: 'Hi' }, 'Sends a Slack message to #general'],
  ['mcp__slack__conversations_add_message', { channel_id: 'C1' }, 'Sends a Slack message to C1'],
  ['mcp__slack__chat_postMessage', {}, 'Sends a Slack message'],
  ['connectors__gmail__send', { to: 'ann@example.com' }, 'Sends mail to ann@example.com'],
  ['mcp__claude_ai_Gmail__sendDraft', {}, 'Sends mail'],
  ['Gmail.SendEmail', { recipient: 'ann@example.com' }, 'Sends mail to ann@example.com'],
  ['mcp__github__delete_repository', {}, 'Deletes a repository on GitHub'],
  ['mcp__github__create_pull_request', { owner: 'a', repo: 'b' }, 'Creates a pull request on GitHub: a/b'],
  ['mcp__github__issue_write', { method: 'create' }, 'Creates an issue on GitHub'],
  ['mcp__stripe__create-refund', {}, 'Creates a refund on Stripe'],
  ['mcp__vault__get_secret_value', {}, 'Reads a secret value on Vault'],
  ['mcp__crm__findAndDeleteContacts', {}, 'Deletes contacts on Crm'],
  ['mcp__ssh__exec', { command: 'uptime', host: 'web1' }, 'Runs a command on web1'],
  ['send_message', { target: 'slack:#sales', message: 'Hi' }, 'Sends a Slack message to #sales'],
  ['discord_admin', { action: 'delete_message' }, 'Deletes a message on Discord'],
  [
    'cronjob',
    { action: 'create', name: 'Digest', schedule: '0 9 * * *' },
    'Creates a scheduled job: Digest, 0 9 * * *',
  ],
  ['RemoteTrigger', { action: 'create' }, 'Creates a remote trigger'],
  ['mcp__kubernetes__kubectl_delete', {}, 'Deletes something on Kubernetes'],
  ['CronDelete', { id: 'a1' }, 'Removes a scheduled job'],
])('%s %j asks: %s', (tool, input, text) => {
  const { verdict, hazards } = judge(tool, input);
  expect(hazards.map((hazard) => hazard.text)).toEqual([text]);
  if (!tool.startsWith('Gmail.')) expect(verdict.kind).toBe('ask');
});

test.each([
  ['mcp__github__merge_pull_request', {}, 'publishes'],
  ['mcp__github__create_draft_pull_request', {}, 'publishes'],
  ['mcp__github__remove_label', {}, 'publishes'],
  ['mcp__github__run_workflow', {}, 'publishes'],
  ['mcp__google_docs__update_document', {}, 'publishes'],
  ['mcp_google_drive_share_file', {}, 'publishes'],
  ['mcp__notion__API-patch-page', {}, 'publishes'],
  ['mcp__mastodon__post_status', {}, 'publishes'],
  ['mcp__x__reply_to_search_result', {}, 'publishes'],
  ['mcp__vercel__deploy', {}, 'publishes'],
  ['mcp__git__git_push', {}, 'publishes'],
  ['mcp__cloud__manage_instance', { action: 'terminate' }, 'destroys'],
  ['mcp__cloud__delete_bucket', { action: 'list' }, 'destroys'],
  ['mcp__shop__api_request', { method: 'DELETE', path: '/orders/1' }, 'destroys'],
  ['mcp__http__request', { method: 'POST', url: 'https://example.com/orders' }, 'publishes'],
  ['mcp__linear__graphql', { query: 'mutation { issueDelete(id: 1) { success } }' }, 'publishes'],
  ['mcp__postgres__query', { sql: 'DROP TABLE users' }, 'destroys'],
  ['mcp__sqlite__write_query', { query: 'DELETE FROM users' }, 'destroys'],
  ['mcp__supabase__execute_sql', { query: 'INSERT INTO users VALUES (1)' }, 'publishes'],
  ['mcp__aws__call_aws', { cli_command: 'aws s3 rb s3://photos' }, 'destroys'],
  ['mcp__jira__transition_issue_to_new_status', {}, 'publishes'],
  ['mcp__trello__archive_all_cards_in_list', {}, 'publishes'],
  ['mcp__github__unsuspend_user', {}, 'publishes'],
  ['mcp__books__mark_invoice_as_draft', {}, 'publishes'],
  ['mcp__redis__execute', { command: 'FLUSHALL' }, 'destroys'],
  ['mcp__docker__remove_volume', {}, 'destroys'],
  ['send_email', {}, 'publishes'],
  ['ha_call_service', { domain: 'lock', service: 'unlock' }, 'publishes'],
  ['feishu_drive_reply_comment', {}, 'publishes'],
  ['cronjob', { action: 'update', job_id: 'a1' }, 'changes_machine'],
])('%s %j %s', (tool, input, kind) => {
  expect(judge(tool, input).kinds).toEqual([kind]);
});

const QUIET_TOOLS = `mcp__github__get_pull_request mcp__github__pull_request_read mcp__github__issue_read
  mcp__github__list_workflow_runs mcp__github__get_secret_scanning_alert mcp__github__list_deploy_keys
  mcp__github__search_issues mcp__github__release_list mcp__slack__conversations_history mcp_jira_jira_get_issue
  mcp__notion__API-post-search mcp__shop__order_status mcp__gmail__create_draft mcp__gmail__draft_email
  mcp__vault__list_secrets mcp__coins__get_token_price mcp__memory__create_entities mcp__memory__delete_entities
  mcp__sequential-thinking__sequentialthinking mcp__context7__resolve-library-id mcp__playwright__browser_close
  mcp__chrome-devtools__close_page mcp__ide__getDiagnostics mcp__serena__replace_symbol_body mcp__git__git_commit
  mcp__acme__frobnicate kanban_create kanban_comment kanban_attach_url memory todo delegate_task skill_manage
  project_create image_generate close_terminal browser_type spotify_queue ha_get_state feishu_drive_list_comments
  mcp__docker__start_container mcp__warehouse__execute_select_query
  SendMessage TeamDelete ExitPlanMode EnterWorktree TaskCreate CronList`.split(/\s+/);

test.each([
  ...QUIET_TOOLS.map((tool) => [tool, {}]),
  ['mcp__supabase__execute_sql', { query: 'SELECT * FROM deleted_users' }],
  ['mcp__stackoverflow__search', { query: 'drop table users' }],
  ['mcp__linear__graphql', { query: '{ viewer { id } }' }],
  ['mcp__cloud__manage_instance', { action: 'list' }],
  ['mcp__shop__api_request', { method: 'GET', path: 'orders' }],
  ['mcp__filesystem__write_file', { path: 'src/app.py', content: '' }],
  ['mcp__tools__run_command', { command: 'npm test' }],
  ['send_message', { target: 'telegram', message: 'Done' }],
  ['send_message', { action: 'list' }],
  ['discord', { action: 'fetch_messages' }],
  ['mcp__aws__call_aws', { cli_command: 'aws s3 ls' }],
  ['mcp__forge__release', { action: 'list' }],
  ['discord', { action: 'member_info' }],
  ['cronjob', { action: 'list' }],
  ['Artifact', { action: 'pin' }],
])('%s %j is silent', (tool, input) => {
  expect(judge(tool, input).hazards).toEqual([]);
});

test("a rule that classes a tool comes before the words of the tool's name", () => {
  const policy = `
    safeguards: { publishes: card }
    profile_roles: { '*': a }
    rules: [{ tool: mcp__notes__create_page, toolkit: notes, verb: draft }]
    roles: { a: { grants: [{ toolkit: '*', verbs: [look, draft, ship] }] } }`;
  const kinds = ['create_page', 'share_page'].map(
    (name) => judge(`mcp__notes__${name}`, {}, { policy }).verdict.kind,
  );
  expect(kinds).toEqual(['allow', 'ask']);
});

test('allowing a message to one channel does not allow one to another', () => {
  const subjectFor = (channel) =>
    judge('mcp__slack__post_message', { channel, text: channel }).hazards[0].subject;
  expect(['#bots', '#general'].map(subjectFor)).toEqual([
    'mcp__slack__post_message #bots',
    'mcp__slack__post_message #general',
  ]);
});

test('allowing mail to several people is bound to all of them, in any order', () => {
  const subjectFor = (...to) => judge('mcp__gmail__send_email', { to }).hazards[0].subject;
  expect(subjectFor('a@x.com', 'b@x.com', 'c@x.com')).toBe(subjectFor('c@x.com', 'b@x.com', 'a@x.com'));
  expect(subjectFor('a@x.com', 'b@x.com', 'c@x.com')).not.toBe(subjectFor('a@x.com', 'b@x.com', 'd@x.com'));
});

test.skipIf(!hasSharedCases)("names alone agree with what the authors of Arcade's catalog declare", () => {
  const tools = readFileSync(sharedCase('arcade-catalog.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ behavior }) => behavior);
  const groups = Object.groupBy(tools, ({ behavior }) =>
    behavior.read_only ? 'reads' : behavior.destructive ? 'destructive' : 'writes',
  );
  const shareAsked = (group) => {
    const named = groups[group].map((tool) => `mcp__${tool.qualified_name.replace('.', '__')}`);
    const asked = named.filter((tool) => judge(tool).hazards.length > 0).length;
    console.info(`${group}: ${asked} of ${named.length} get a card by their names.`);
    return asked / named.length;
  };
  expect(shareAsked('reads')).toBeLessThan(0.01);
  expect(shareAsked('writes')).toBeGreaterThan(0.9);
  expect(shareAsked('destructive')).toBeGreaterThan(0.9);
});
