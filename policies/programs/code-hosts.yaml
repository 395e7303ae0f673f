# Code hosts, issue trackers, CI services, and version control other than git.

# Git has an analysis of its own. This says which of its words are values, so that `-m --help` is no call for help.
git:
  options: -C -c --git-dir --work-tree --exec-path -F --author --date -o --push-option --repo --exclude
  messages: -m
  dry_run: push|clean|rm|mv|add|commit|fetch|prune|worktree|remote|reflog|filter-repo|send-email|svn|lfs --dry-run
  otherwise: everyday

gh hub:
  place: on GitHub
  options:
    -R --repo --hostname -B -H --head -l -A --assignee --author --reviewer --milestone --json -q --jq --template -L
    --limit -S --search --state --ref --target --add-label --remove-label --add-assignee --add-reviewer --visibility
    --match-head-commit --org --app --job --workflow -X --method -e
  flags: --squash --merge --rebase --admin --auto --delete-branch --approve --request-changes --draft --public --private
  messages: -t -b -F --body-file -n --notes-file
  looks:
    - status, search, browse, completion, version, licenses, ruleset, org list, attestation verify, ci-status
    - '* list|ls|view|status|diff|checks|watch|get|verify|verify-asset|field-list|item-list|logs|search|check'
    - repo deploy-key|autolink|gitignore|license list|view, issue develop -l|--list, issue|pr|release $
  everyday:
    - pr checkout|co, co, repo clone|set-default, gist clone, run|release|attestation download, config, alias, clone
    - extension|ext remove|create|browse, auth switch, repo sync $, copilot, checkout, fetch, sync
  publishes:
    pr create|new, pull-request: Opens a pull request {in $-R|in $--repo}
    pr create|new -d|--draft: Opens a draft pull request {in $-R|in $--repo}
    pr merge: Merges {pull request $1|a pull request} {in $-R|in $--repo}
    pr merge --admin: Merges {pull request $1|a pull request}, overriding its checks
    pr merge --auto: Sets {pull request $1|a pull request} to merge once its checks pass
    pr merge --disable-auto: Stops {pull request $1|a pull request} from merging by itself
    pr comment: Comments on {pull request $1|a pull request} {in $-R|in $--repo}
    pr review: Reviews {pull request $1|a pull request}
    pr review -a|--approve: Approves {pull request $1|a pull request}
    pr edit: Edits {pull request $1|a pull request}
    pr close: Closes {pull request $1|a pull request}
    pr reopen: Reopens {pull request $1|a pull request}
    pr ready !--undo: Marks {pull request $1|a pull request} as ready for review
    pr update-branch: Updates the branch of {pull request $1|a pull request} on GitHub
    issue create|new: Opens an issue {in $-R|in $--repo|on GitHub}
    issue comment: Comments on {issue $1|an issue} {in $-R|in $--repo}
    issue edit: Edits {issue $1|an issue}
    issue close: Closes {issue $1|an issue}
    issue reopen: Reopens {issue $1|an issue}
    release create|new: Creates {the release $1|a release} on GitHub
    release upload: Uploads files to {the release $1|a release}
    release edit: Edits {the release $1|a release}
    workflow run: Starts {the workflow $1|a workflow} on GitHub
    run rerun: Starts {run $1|a run} again on GitHub
    run cancel: Cancels {run $1|a run} on GitHub
    repo create|new: Creates {the repository $1|a repository} on GitHub
    repo create|new --public: Creates {the public repository $1|a public repository} on GitHub
    repo edit: Changes the settings of {$1|the repository} on GitHub
    repo edit --visibility: Makes {$1|the repository} {$--visibility|visible to others}
    repo fork: Forks {$1|the repository} on GitHub
    repo archive: Archives {$1|the repository} on GitHub
    gist create|new: Uploads {$*|its input} as a gist
    secret set: Sets {the secret $1|secrets} on GitHub
    variable set: Sets {the variable $1|variables} on GitHub
    ssh-key|gpg-key add, repo deploy-key add: Adds a key on GitHub
    codespace|cs ssh|cp: Works on a codespace
    pr lock|unlock|revert|ready, issue lock|unlock|pin|unpin|transfer|develop, label create|edit|clone, cache delete:
    gist edit|rename, repo rename|unarchive|sync, workflow enable|disable:
  destroys:
    repo delete, delete: Deletes {the repository $1|the repository} on GitHub
    release delete: Deletes {the release $1|a release} on GitHub
    issue delete: Deletes {issue $1|an issue} on GitHub
    secret|variable delete|remove, release delete-asset, project delete|item-delete|field-delete:
  discards_work:
    pr checkout -f|--force, repo sync $ --force: Resets the local branch to the one on GitHub
  reads_credentials:
    auth token, auth status -t|--show-token, auth git-credential, config get oauth_token: Reads your GitHub token
  runs_downloads:
    extension|ext install|upgrade: Installs {the gh extension $1|gh extensions}
  changes_machine:
    auth login|logout|refresh|setup-git: Changes how this machine is signed in to GitHub
  otherwise: publishes

glab:
  place: on GitLab
  options: -R --repo --hostname -l -a --assignee -b -s --source-branch --target-branch --reviewer --milestone -g --group
  messages: -t -d -m -N
  looks:
    ['* list|ls|view|status|diff|trace|lint|get|search|issues|approvers', check-update, version, completion]
  everyday: mr checkout, repo clone|archive, release download, ci|job artifact, config, alias, changelog
  publishes:
    mr create|new: Opens a merge request
    mr merge|accept: Merges {merge request $1|a merge request}
    mr note|comment: Comments on {merge request $1|a merge request}
    mr approve: Approves {merge request $1|a merge request}
    issue create|new: Opens an issue on GitLab
    issue note|comment: Comments on {issue $1|an issue}
    release create: Creates {the release $1|a release} on GitLab
    ci|pipeline run|retry|trigger: Starts a pipeline on GitLab
  reads_credentials:
    auth status -t|--show-token, config get token: Reads your GitLab token
    variable get|export: Reads CI variables from GitLab
  otherwise: publishes

tea fj berg:
  place: on the code host
  messages: -t -d
  looks: issues|issue|pulls|pr|releases|repos|labels|milestones|notifications $
  everyday: clone, open, * checkout|clone
  otherwise: publishes

jira acli linear linctl asana trello notion:
  place: in the tracker
  messages: -s -b -m -t -d
  looks: me, serverinfo
  everyday: init, open, completion, config
  otherwise: publishes

gt graphite:
  messages: -m
  publishes:
    submit|s|ss, stack|branch|downstack|upstack submit: Pushes branches and opens their pull requests
    merge: Merges pull requests
  otherwise: everyday

git-review spr ghstack arc moz-phab:
  publishes:
    $, diff|land|submit|update|merge: Sends changes to code review

circleci travis bk buildkite-agent drone woodpecker tkn argo jenkins:
  place: on the CI service
  everyday: local, config, exec, orb validate|pack, tests
  otherwise: publishes

codecov coveralls chromatic percy:
  publishes:
    ...: Uploads results to a service ($0)

hg sl:
  options: -R --repository -r --rev -u
  messages: -m
  publishes:
    push, pr submit, email, phabsend: Pushes commits {to $1}
  discards_work:
    revert !-n, update|up|checkout|co|goto -C|--clean: Discards uncommitted changes
    purge|clean !-p|--print: Deletes untracked files
    strip|prune|rollback, shelve -d|--delete|--cleanup: Removes commits or shelved changes
  otherwise: everyday

svn:
  options: -r -c -F --depth
  messages: -m
  publishes:
    commit|ci|import|lock|unlock: Commits to the Subversion server
    copy|cp|move|mv|mkdir * ... *://*|^/*, mkdir *://*|^/*: Changes the Subversion server
  destroys:
    delete|del|rm|remove *://*|^/*: Deletes $* on the Subversion server
  discards_work:
    revert: Discards uncommitted changes {in $*}
    cleanup --remove-unversioned: Deletes untracked files
  otherwise: everyday

jj:
  options: -R --repository -r -b --bookmark
  messages: -m
  publishes:
    git push, gerrit upload: Pushes commits
  discards_work:
    op|operation abandon, util gc: Drops history that jj could otherwise bring back
  otherwise: everyday

p4 cvs bzr brz fossil darcs pijul osc:
  messages: -m -d
  publishes:
    submit|push|sync|commit|ci|shelve: May send changes to the server
  destroys: obliterate
  discards_work: revert, clean, clean-tree
  otherwise: everyday

git-filter-repo bfg:
  discards_work:
    '... !--analyze': Rewrites the repository's history

dvc:
  publishes:
    push: Uploads data to the DVC remote
  destroys: gc, destroy
  discards_work: checkout|pull -f|--force
  otherwise: everyday
