import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasSharedCases, sharedCase } from '../../test/support/shared-cases.ts';
import { stricterVerb } from '../call.ts';
import { classify, wordsOf, type Behavior } from './classify.ts';

const NAMES = {
  look: `Gmail.ListEmails Slack.WhoAmI Stripe.ListRefunds Stripe.RetrieveBalance X.SearchTweetsByKeywords
    Drive.SearchFilesAndFolders Docs.SearchAndRetrieveDocuments Mail.SharedMailboxListEmails Linear.GetProjectUpdate
    TrelloApi.TrelloSearch Search.SearchFlights Sheets.BatchGetValues Gmail.ListEmails@4.1.0
    read_file files.list_directory slack.slack_list_channels calendar_get_event git_status getHTTPLogs`,
  draft: `Gmail.WriteDraftEmail Gmail.WriteDraftReplyEmail Github.CreateIssue Github.CreateIssueComment
    Mail.CreateDraftMessage Seo.AddKeyword Sheets.SetBorder Db.CreatePostgresView Crm.GetOrCreateContact
    write_file edit_file search_replace list_create`,
  ship: `PosthogApi.ReadOrDeletePerson Slack.CreateScheduledMessage GithubApi.AddOrUpdateGithubCollaborator X.Retweet
    Gmail.SendEmail Mail.CreateAndSendEmail Stripe.CreateRefund Stripe.CreateRefund@1.0 Stripe.UpdatePrices
    Vault.GetSecret Datadog.ListAPIKeys Vercel.ListEnvironmentVariables Auth.GetAccessToken Repo.AddDeployKeys
    Queue.GetAndAcknowledge Queue.AcknowledgeAndGetNext Hotel.CheckInGuest Shop.Checkout Sport.ListenToMatch
    Bank.CounterOffer X.PinList App.FrobnicateSearch Close.CloseList App.EmbedChartView Gmail.Get\u200bThing
    list_delete query_execute lists.purge.get Gmail.`,
};

describe.each(Object.entries(NAMES))('by name, %s', (verb, names) => {
  test.each(names.split(/\s+/))('%s', (tool) => expect(classify(tool).verb).toBe(verb));
});

test.each<[string, Behavior, string]>([
  ['Chat.GetMessages', { destructive: true }, 'ship'],
  ['Chat.GetMessages', { read_only: true, operations: ['delete'] }, 'ship'],
  ['Box.GetThing', { read_only: true, operations: ['opaque'] }, 'ship'],
  ['Box.GetThing', { read_only: true, operations: ['read', 'create'] }, 'draft'],
  ['Box.GetThing', { read_only: false }, 'draft'],
  ['Gmail.SendEmail', { read_only: true }, 'ship'],
  ['Vault.ListSecrets', { read_only: true }, 'ship'],
  ['Math.Sqrt', { read_only: true }, 'look'],
  ['Lunch.PickMeal', { operations: ['create'] }, 'ship'],
  ['Lunch.PickMeal', {}, 'ship'],
])('%s declared as %j is a %s', (tool, behavior, verb) => {
  expect(classify(tool, behavior).verb).toBe(verb);
});

test('the reason names the word that decided', () => {
  expect(classify('Stripe.CreateRefund').reason).toBe('It writes, and "refund" concerns money.');
});

test('spelling does not change the verb, and metadata that admits writing never loosens it', async () => {
  const vocabulary = Object.values(NAMES).flatMap((names) =>
    wordsOf(names).filter((w) => /^[a-z]{3,}$/.test(w)),
  );
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...vocabulary), { minLength: 1, maxLength: 5 }), (words) => {
      const { verb } = classify(`App.${words.join('_')}`);
      const camel = `App.${words.map((word) => word[0]!.toUpperCase() + word.slice(1)).join('')}`;
      expect(classify(camel).verb).toBe(verb);
      expect(classify(camel, { operations: ['update'] }).verb).toBe(stricterVerb(verb, 'draft'));
    }),
  );
});

test.skipIf(!hasSharedCases)("agrees with what the authors of Arcade's catalog declare", () => {
  const tools = readFileSync(sharedCase('arcade-catalog.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { qualified_name: string; behavior: Behavior | null })
    .filter((tool) => tool.behavior);
  const readOnly = tools.filter((tool) => tool.behavior!.read_only);
  const others = tools.filter((tool) => !tool.behavior!.read_only);
  const verbOf = (tool: (typeof tools)[number]) => classify(tool.qualified_name, tool.behavior).verb;
  const looksByName = (group: typeof tools) =>
    group.filter((tool) => classify(tool.qualified_name).verb === 'look').length;

  expect([readOnly.length, others.length]).toEqual([687, 393]);
  expect(others.filter((tool) => verbOf(tool) === 'look')).toEqual([]);
  expect(others.filter((tool) => tool.behavior!.destructive && verbOf(tool) !== 'ship')).toEqual([]);
  console.info(`Looks by name alone: ${looksByName(readOnly)} read-only, ${looksByName(others)} others.`);
  expect(looksByName(readOnly) / readOnly.length).toBeGreaterThanOrEqual(0.92);
  expect(looksByName(others)).toBeLessThanOrEqual(2);
});
