import type { ToolDefinition } from '@arcadeai/arcadejs/resources/tools/tools';

export interface ToolSketch {
  description?: string;
  /** Name to type. A trailing `?` on the type makes the parameter optional. */
  parameters?: Record<string, string>;
  provider?: string;
  scopes?: string[];
  behavior?: ToolDefinition.Metadata.Behavior;
}

export function defineTool(qualifiedName: string, sketch: ToolSketch = {}): ToolDefinition {
  const [toolkit = '', name = ''] = qualifiedName.split('.');
  const { description, parameters = {}, provider, scopes = [], behavior } = sketch;
  return {
    name,
    qualified_name: qualifiedName,
    fully_qualified_name: `${qualifiedName}@1.0.0`,
    description,
    toolkit: { name: toolkit, version: '1.0.0' },
    input: {
      parameters: Object.entries(parameters).map(([key, type]) => ({
        name: key,
        required: !type.endsWith('?'),
        value_schema: { val_type: type.replace('?', '') },
      })),
    },
    metadata: behavior && { behavior },
    requirements: provider
      ? { authorization: { provider_id: provider, provider_type: 'oauth2', oauth2: { scopes } } }
      : {},
  };
}

const reads = { read_only: true, operations: ['read'] };
const creates = { read_only: false, operations: ['create'] };
const email = { recipient: 'string', subject: 'string', body: 'string' };
const google = (scope: string): ToolSketch => ({ provider: 'google', scopes: [scope] });
const github = { provider: 'github', scopes: ['repo'] };

export const SAMPLE_TOOLS: ToolDefinition[] = Object.entries<ToolSketch>({
  'Gmail.WhoAmI': { ...google('userinfo.email'), description: 'Says who is signed in.', behavior: reads },
  'Gmail.ListEmails': {
    ...google('gmail.readonly'),
    description: 'Lists the newest emails in the inbox.',
    parameters: { n_emails: 'integer?' },
    behavior: reads,
  },
  'Gmail.WriteDraftEmail': {
    ...google('gmail.compose'),
    description: 'Saves an email as a draft.',
    parameters: email,
    behavior: creates,
  },
  'Gmail.SendEmail': {
    ...google('gmail.send'),
    description: 'Sends an email.',
    parameters: email,
    behavior: creates,
  },
  'GoogleDocs.CreateDocumentFromText': {
    ...google('drive.file'),
    description: 'Makes a document.',
    parameters: { title: 'string', text_content: 'string' },
    behavior: creates,
  },
  'Github.ListIssues': { ...github, parameters: { owner: 'string', repo: 'string' }, behavior: reads },
  'Github.CreateIssue': {
    ...github,
    parameters: { owner: 'string', repo: 'string', title: 'string' },
    behavior: creates,
  },
  'GoogleSearch.Search': {
    description: 'Searches the web.',
    parameters: { query: 'string' },
    behavior: reads,
  },
  'Stripe.ListCustomers': { description: 'Lists customers.', behavior: reads },
  'Stripe.CreateRefund': {
    description: 'Refunds a payment.',
    parameters: { payment_intent: 'string', amount: 'integer?' },
    behavior: creates,
  },
  'StripeApi.CreatePayout': { parameters: { mode: 'string', request_body: 'string?' } },
}).map(([name, sketch]) => defineTool(name, sketch));
