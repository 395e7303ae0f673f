# The programs that can use their own sign-in in a confined command. Git needs no row: only its connections are relayed.
#
#   files         what it signs in with. $NAME is a variable of the agent's host, and the path is left out if that is unset
#   written       folders among them that it must write in. Its changes there are thrown away
#   variables     the host's credentials and sockets that it is given
#   settable      variables that a confined command may set for it. They are judged with its arguments
#   hosts         what it may contact
#   hosts_in      a regular expression that finds more hosts in its files
#   only          the commands that get the sign-in, as patterns of the program tables. Without it, all do
#   leading       the options that may stand before the command
#   never         commands that could show or move the sign-in. They get it only if a card has approved them
#   never_with    options that could do the same
#   reads_input   commands that read standard input with no `-` among their arguments

gh:
  files: [~/.config/gh, $XDG_CONFIG_HOME/gh, $GH_CONFIG_DIR]
  variables: GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN GITHUB_ENTERPRISE_TOKEN
  settable: GH_REPO
  hosts: github.com *.github.com *.githubusercontent.com
  hosts_in: ^["']?([\w.:-]+?)["']?:\s*$
  only:
    api|browse|cache|co|gist|gpg-key|issue|label|org|pr|project|release|repo|ruleset|run|search|secret|ssh-key|status,
    variable|workflow|attestation, auth|config|alias|extension|ext
  never: auth token|login|logout|refresh|switch|setup-git|git-credential, config|alias|extension|ext, auth $
  never_with: --show-token
  reads_input: secret|variable set !-b|--body, gist create|new $, ssh-key|gpg-key add $, workflow run --json

glab:
  files: [~/.config/glab-cli, $XDG_CONFIG_HOME/glab-cli, $GLAB_CONFIG_DIR]
  written: [~/.config/glab-cli]
  variables: GITLAB_TOKEN GITLAB_ACCESS_TOKEN OAUTH_TOKEN
  hosts: gitlab.com
  hosts_in: ^ {2,4}([\w-]+\.[\w.:-]+?):\s*$
  only: api|ci|pipeline|incident|issue|job|label|mr|release|repo|schedule|snippet|user|variable, auth status
  never_with: --show-token
  reads_input: variable set|update !-v|--value

aws:
  files: [~/.aws, $AWS_CONFIG_FILE, $AWS_SHARED_CREDENTIALS_FILE]
  written: [~/.aws]
  variables: AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN
  settable: AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION
  hosts: '*.amazonaws.com *.api.aws'
  leading: --profile= --region= --output= --no-cli-pager
  only: '* describe-*|list-*|get-*|head-*|lookup-*|filter-*|search-*, s3 ls|cp, logs tail, dynamodb query|scan'
  never: configure|sso|history, * get-*token*|get-*credentials*|get-login*
  never_with: --debug --endpoint-url --ca-bundle --no-verify-ssl

gcloud:
  files: [~/.config/gcloud, $CLOUDSDK_CONFIG]
  written: [~/.config/gcloud, $CLOUDSDK_CONFIG]
  settable: CLOUDSDK_CORE_PROJECT
  hosts: '*.googleapis.com accounts.google.com'
  leading: --project= --account= --configuration= --format= --quiet -q
  only: ... list|describe|read|ls|get-iam-policy|get-value
  never: ... auth describe, ... config-helper
  never_with: --log-http --flags-file --verbosity

kubectl:
  # A hosted cluster's token comes from its cloud's own program.
  files: [~/.kube, $KUBECONFIG, ~/.minikube, ~/.aws, ~/.config/gcloud]
  written: [~/.aws, ~/.config/gcloud]
  variables: AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN
  hosts: '*.amazonaws.com oauth2.googleapis.com'
  hosts_in: \bserver"?:\s*"?https?://([^\s/"]+)
  leading: -n= --namespace= --context=
  only:
    get|describe|logs|top|events|explain|version|wait|api-resources|api-versions, cluster-info $, auth can-i|whoami,
    rollout status|history, config current-context|get-contexts
  never_with: --kubeconfig --kuberc --server -s --kustomize -k --v -v --insecure-skip-tls-verify --certificate-authority

docker:
  files:
    [/run/docker.sock, $XDG_RUNTIME_DIR/docker.sock, ~/.docker/desktop/docker.sock, ~/.docker/run/docker.sock]
  variables: XDG_RUNTIME_DIR
  only: ps|images|logs|stats|top|port|inspect|history|version|info, system df|info,
    container|image|volume|network ls|list|inspect|logs|stats|top|port|history

systemctl:
  files: [/run/systemd/system, /run/dbus/system_bus_socket, $XDG_RUNTIME_DIR/bus]
  variables: XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS
  leading: --user --system --no-pager --failed -q --quiet
  only: status|show|cat|is-active|is-enabled|is-failed|is-system-running|list-*, $
  never_with: --host -H --machine -M --root --image
