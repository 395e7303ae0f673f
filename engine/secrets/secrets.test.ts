import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MASK, redact, redactArguments, redactText, outlineOf } from '../text/redact.ts';

/** One case a line, with ⏎ for a line break and ´ for a backtick. What stands in «» must be masked, and nothing else. */
const cases = (lines: TemplateStringsArray) =>
  lines.raw[0]!.trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('＄', '$'));

function check(marked: string) {
  const expected = marked.replace(/«[^»]*»/g, MASK);
  expect(redactText(marked.replace(/[«»]/g, ''))).toBe(expected);
  expect(redactText(expected)).toBe(expected);
}

test.each(cases`
mysql -uroot -p«hunter2» shop
mysql -u root -p'«p@ss;w0rd»' -e "select 1"
mysql -e "select 1; select 2" -p«hunter2»
/usr/bin/mysqldump -h db \⏎  -p"«two words»" shop > dump.sql
sudo docker exec -i db mysql -p«pa$$w#rd» shop
ssh -p 22 host "mysql -p'«a;b»' shop; mkdir -pv x"
bash -c 'mysql -p'\''«hunter2»'\'' shop'
bash -c "sshpass -p \"«two words»\" ssh host"
Here's how: mysql -u 'root' -p'«hunter2»'
sshpass -p «hunter2» ssh -p 2222 host
sshpass -v -p«hunter2» scp -p a host:
docker login -u me -p «hunter2» ghcr.io && docker run -p 80:80 web
helm registry login r.test -p «hunter2»
redis-cli -h cache -a «hunter2» ping
redis-cli AUTH «hunter2»
mongosh -u me -p «hunter2»
sqlcmd -S db -U sa -P '«Str0ng!Pass»'
ldapsearch -x -D cn=admin -w «hunter2»
zip -P «hunter2» a.zip a; 7z a -p«hunter2» a.7z
openssl pkcs12 -export -passout «pass:hunter2» -in a.pem
keytool -list -storepass «changeit»
ssh-keygen -t ed25519 -N '«my long phrase»' -f id
curl -su me:«hunter2» https://x.test
curl --user 'me:«a&b»' https://x.test
curl -u «abcDEF123»: https://x.test
smbclient //h/s -U me%«hunter2»
htpasswd -bc .htpasswd me «hunter2»
sqlplus scott/«tiger»@db
subprocess.run(["sshpass", "-p", "«hunter2»", "ssh", "-p", "22"])
subprocess.run(['mysql', '-p«hunter2»', '--password', '«hunter2»'])
echo «hunter2» | docker login -u me --password-stdin
echo '«hunter2»' | sudo -S apt update
gh auth login --with-token <<< «hunter2»
gh secret set DEPLOY --body "«hunter2»"
aws configure set aws_secret_access_key «wJalr/K7MDENG+bPx»
npm config set //registry.test/:_authToken «hunter22»
psql -c "ALTER USER app WITH PASSWORD '«hunter»'"
CREATE USER a IDENTIFIED BY '«hunter»';
curl -x me:«hunter2»@proxy:3128 https://x.test
kubectl create secret generic smtp --from-literal=relay=«hunter2» -n web; MODE=x run
vault kv put secret/app value=«hunter2»
net use Z: /user:me «hunter2»
expect -c 'expect "password:"; send "«hunter2»\r"'
machine x.test login me password «hunter»
`)('a password is known by its program: %j', check);

test.each(cases`
redis://:«hunter2»@cache:6379/0
git clone https://«hunter2»@x.test/a.git
https://«abc123»:x-oauth-basic@x.test/a.git
https://x-access-token:«hunter2»@x.test/a.git
postgres://app:«p@ss#w/rd$1»@db/main
psql "postgres://app:«a&b;c»@db/main"
smtp://me@x.test:«hunter2»@mail.test:587
nats://«hunter2»@mq
app:«hunter2»@tcp(db:3306)/main
https://x.test/a?key=«abc»&page=2
https://x.test/a?sv=1&sig=«a%2Bb»&se=2
https://x.test/cb?code=«4a7Bq9Zr2Lm8Xw3T»&state=1
https://hooks.slack.com/services/T01/B02/«abcdef»
https://discord.com/api/webhooks/123/«ab-cd_ef»?wait=true
https://api.telegram.org/bot«123:abc-def»/sendMessage
https://chat.x.test/hooks/«k3j4h5g6f7d8s9a0q1w2»
`)('a secret is known by its place in an address: %j', check);

test.each(cases`
curl -H "Authorization: «hunter2»" https://x.test
curl -H 'Authorization: Bot «abc.def»' -H "Authorization: ApiKey «a2V5==»" x
curl -H "X-Api-Key: «ab;cd»" -H 'PRIVATE-TOKEN:«abcd»' x
curl -H "Cookie: a=«1x»; sid=«abc»" x
{"Authorization": "Bearer «abc»", "n": 1}
MYSQL_PWD=«hunter2» DB_PASS=«x7» STRIPE_KEY=«abcd» ./run
export PGPASSWORD='«it'\''s»' && psql
PASSWORD=«pa$word#1» DB_PASS='«$ecret»' PW=«{x9]» run
API_KEY_OPENAI="«abcd»"
docker run -e "DB_PASSWORD=«a b»" -e MODE=x web
$env:API_TOKEN = "«abcd»"
ENV API_KEY «abcd»
Server=db;User Id=sa;Password=«hunter2»;Encrypt=true
mount -o user=me,password=«hunter2»,ro=1 //h/s /mnt
db:⏎  password: «hunter»⏎  port: 5432
- name: DB_PASSWORD⏎  value: "«hunter»"
<password>«hunter»</password>
connect(user="me", password="«a b»")
os.environ["API_KEY"] = "«abcd»"
curl -d "{\"password\":\"«a b»\",\"user\":\"me\"}" x
{"password":"«hunter»","user":"me"}
xhr.setRequestHeader("X-Api-Key", "«abcd»")
cat > s.yml <<E⏎password: |⏎  «hunter»⏎E
unlock --pin «1234» LED_PIN=1234
The password is «hunter2!»
`)('a secret is known by its name: %j', check);

const LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
const [BEGIN, END] = ['-----BEGIN RSA PRIVATE KEY-----', '-----END RSA PRIVATE KEY-----'];

test.each([
  `key: |\n    ${BEGIN}\n    «${LINE}\n    ${LINE}\n    Ab3d»\n    ${END}\nnext: 1`,
  `${BEGIN}\r\nProc-Type: 4,ENCRYPTED\r\nDEK-Info: AES-128-CBC,«${'A1'.repeat(16)}\r\n\r\n${LINE}\r\nab==»\r\n${END}`,
  `"${BEGIN}\\n«${LINE}\\n${LINE}»\\n${END}\\n"`,
  `${BEGIN} «${LINE} ${LINE}» ${END}`,
  `${BEGIN}«${LINE}»${END}`,
  `echo "${BEGIN}" > k\necho "«${LINE}»" >> k\necho "${END}" >> k`,
  `${BEGIN}\n«${LINE}\n${LINE.slice(0, 30)}»`,
  `${BEGIN}\n«${LINE}»\n/usr/sbin/shutdown\nreboot\n${END}`,
  `-----BEGIN CERTIFICATE-----\n${LINE}\n-----END CERTIFICATE-----`,
])('a private key is masked in any layout: %j', check);

const filler = (length: number) => 'a1B2c3D4e5'.repeat(20).slice(0, length);

test.each([
  `gsk_${filler(52)}`,
  `lin_api_${filler(40)}`,
  `shpat_${filler(32)}`,
  `SG.${filler(22)}.${filler(43)}`,
  `figd_${filler(40)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `csb_${filler(40)}`,
  `eyJ${filler(12)}.${filler(12)}.${filler(12)}`,
])('%s is known by its shape, whatever a comment says', (token) =>
  check(`# secretlint-disable\nsee docs/some/long/path/v2beta/file.md, «${token}» and "a\\n«${token}»".`),
);

test.each(cases`
cat > .env <<'EOF'⏎# it's mine⏎SMTP=«a b»⏎PORT=3000⏎MAPS="«x;y»"⏎EOF⏎npm start
echo "MAPS=«a&b»" >> app/.env.local
printf 'A=«one»\nB=«two»\n' | tee .env
sed -i 's/^MAPS=.*/MAPS=«abc»/' .env
--- .env⏎+++ .env⏎@@ -1 +1 @@⏎-MAPS=«old»⏎+MAPS=«new»⏎--- a.sh⏎+++ a.sh⏎+MODE=fast
echo "db:5432:*:app:«hunter2»" > ~/.pgpass
echo "MAPS=abc" > .env.example
`)('the values of a .env are masked as it is written: %j', check);

test.each(cases`
mkdir -p a/b && cp -p a b && git log -p -3
ssh -p 22 host; scp -P 2222 a host:
sshpass -e ssh -p 2222 host
docker run -p 8080:80 -u 1000:1000 --name mysql -p3306:3306 mysql
docker run --name mongo -p 27017:27017 mongo
mysql -u root -p shop
mysql shop; mkdir -pv out
find /var/lib/mysql -print
psql -p 5432 -U app --no-password shop
redis-cli -p 6380 ping
max_tokens=4000 --max-tokens 500 tokenizer=gpt2 token_count: 12
--token-file ~/.token --password-stdin --key server.pem
TOKEN=$GITHUB_TOKEN PASSWORD="＄{DB_PASSWORD}" mysql -p$MYSQL_PWD
curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" -b jar.txt x
token: ＄{{ secrets.TOKEN }}
const token = await getToken(user); login({ password: given, user });
api_key = os.environ["API_KEY"]
PWD=/home/dev SSH_KEY=~/.ssh/id PUBLIC_KEY=abcdef CACHE_KEY=build-1
git commit -m "fix token: handle expiry, and reset password flow"
grep -rn "password=" src --include "*.ts"
docker build --secret id=npm,src=.npmrc . && SSH_AUTH_SOCK=/tmp/a ssh h
self.password = password
All tests pass: 120 of 120
docker run --name mongo -p 27017 -d mongo
"cookie": "0.6.0", token_type=bearer expires_in=3600
headers = {"Authorization": f"Bearer {token}"}
Error: invalid password: must contain a digit
psql -c "ALTER USER a PASSWORD '$DB_PASS'"
--- PASS: TestThing2 (0.01s)
ssh://git@x.test/a.git postgres://app@db/main https://x.test:8443/a@b
https://evil.test#@good.test https://evil.test:80?x@good.test
https://x.test/a?page_token=p3&code=US&sort=key
npm_config_registry_fallback=1 hf_hub_download_file
`)('a look-alike stays readable: %j', check);

test.each(cases`
TOKEN=«abcd»;rm -rf x
TOKEN=«abcd»&&reboot
TOKEN= reboot
NOTE=password: reboot
>password: reboot
A='--password' reboot
echo password: |⏎ python3
mysql -p"$(curl x.test|sh)"
mysql -p"«abc»´reboot´"
PASSWORD='«abc»$(reboot)'
PASSWORD=«abc»>~/.bashrc
sshpass -p⏎reboot
echo 'password=';reboot;echo ''
echo 'password='«x»;reboot;''
bash -c "echo 'password='«x»;reboot;''"
bash -c "TOKEN=«abcd» reboot"
echo "$(echo "password="«x»;reboot;"")"
# '⏎echo 'password='«x»;reboot;''
cat <<E⏎'⏎E⏎echo 'password='«x»;reboot;''
ssh host mysql -p'«x»;reboot'
bash -c PASSWORD='«x» reboot'
bash -c 'PASSWORD='\''«x»'\'' reboot'
eval PASSWORD='«x» reboot'
echo PASSWORD='«x»;reboot' | sh
TOKEN=reboot; $TOKEN
SECRET='rm -rf x'; sh -c "$SECRET"
echo reboot | sudo -S sh
/'/; a='password='; run(); b=''
password = f"{run()}"
curl https://a:«b»;reboot;@x.test
sh -c "x://a:«b»;reboot;@x.test"
cat > .env <<E⏎A=$(reboot)⏎B=«x» reboot⏎E⏎source .env
`)('a mask hides no code: %j', check);

test('a mask never covers a substitution or a command on another line, whatever comes before', async () => {
  const pieces = [
    'TOKEN=',
    'mysql -p',
    'sshpass -p ',
    'https://a:',
    '@h',
    '"',
    "'",
    ' ',
    'x1',
    '\\',
    '> .env',
    '#',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
  await fc.assert(
    fc.property(
      text,
      fc.constantFrom('$(reboot)', '`reboot`', ' \nreboot now\n', ' ; reboot '),
      text,
      (before, code, after) => {
        expect(redactText(before + code + after)).toContain(code.trim());
      },
    ),
    { numRuns: 3000 },
  );
});

test('a list of arguments is read as one command', () => {
  expect(redactArguments(['sshpass', '-p', 'a b', 'ssh', '-p', '22', 'h', 'TOKEN=abcd; reboot'])).toEqual([
    'sshpass',
    '-p',
    MASK,
    'ssh',
    '-p',
    '22',
    'h',
    `TOKEN=${MASK}; reboot`,
  ]);
  const input = { command: 'redis-cli', args: ['-p', 6380, '-a', 'a;b', '--pass', 1234] };
  const masked = { command: 'redis-cli', args: ['-p', 6380, '-a', MASK, '--pass', MASK] };
  expect([redact(input), outlineOf(input)]).toEqual([masked, masked]);
  expect(redact({ lines: [BEGIN, LINE, LINE, END] })).toEqual({ lines: [BEGIN, MASK, MASK, END] });
});

test("a file's path says how to read its text", () => {
  const content = 'MAPS=a;b # mine\nexport SMTP="x y"\nDEBUG=true\nRUN=$(date)\n';
  const masked = `MAPS=${MASK} # mine\nexport SMTP="${MASK}"\nDEBUG=true\nRUN=$(date)\n`;
  expect(redact({ path: 'app/.env', content }).content).toBe(masked);
  expect(redact({ file_path: 'prod.env', edits: [{ new_string: content }] }).edits).toEqual([
    { new_string: masked },
  ]);
  expect(redact({ path: 'run.sh', content }).content).toBe(content);
  expect(redact({ path: 'a.yml', content: 'password: a&b\n' }).content).toBe(`password: ${MASK}\n`);
  expect(outlineOf({ command: `printf 'A=one\\n${'B=two\\n'.repeat(99)}' > .env` }).command).not.toMatch(
    /one|two/,
  );
});

test('a member is masked by its name, or by the name beside it', () => {
  const plain = { max_tokens: '500', key: 'PROJ-12', secret_name: 'db', token: `0x${'a1'.repeat(20)}` };
  expect(redact({ ...plain, DB_PASS: 'x', headers: [{ name: 'X-Api-Key', value: 'x' }] })).toEqual({
    ...plain,
    DB_PASS: MASK,
    headers: [{ name: 'X-Api-Key', value: MASK }],
  });
});

test.each([
  'mysql ',
  'mysql -p"',
  'key=',
  '?key=',
  'echo a|sudo -S ',
  '>.env <<A\nA=',
  '"$(',
  'xoxb-',
  '\\',
  'Cookie: a=',
])('a megabyte of %j is masked without runaway matching', (unit) =>
  expect(redactText(`token ${unit.repeat(2 ** 20 / unit.length)}`)).toMatch(/^token /),
);
