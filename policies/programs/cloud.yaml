# Cloud providers, infrastructure as code, and remote storage.

aws:
  place: in AWS
  options: --endpoint-url --query --acl --storage-class --cache-control --content-type --sse --expires-in --ca-bundle --color
  messages: --value --secret-string --message-body --payload --item --master-user-password
  dry_run: --dry-run|--dryrun|--generate-cli-skeleton|--no-execute-changeset, ... help $
  local: --endpoint-url=http://localhost:*|--endpoint-url=http://127.0.0.1:*
  looks:
    - '* describe*|list*|get-*|head-*|batch-get-*|batch-describe-*|search*|lookup-*|filter-*|validate-*|simulate-*|estimate-*|detect-*'
    - '* ls|wait|scan|query|tail|select|get|start-query|start-live-tail|test-metric-filter, configure list*|get'
  everyday: s3 cp|sync|presign, cloudformation package, configure, sso login|logout, eks update-kubeconfig
  publishes:
    s3 cp|sync|mv * ... s3://*: Uploads $1 to $2
    s3 mv s3://*: Moves $1 to $2
    s3 mb: Creates the bucket $1
    lambda invoke: Runs the Lambda function $--function-name
    ses|sesv2 send-*: Sends an email through AWS
    ssm send-command|start-session, ecs execute-command: Runs a command on a machine in AWS
    '* create-*|put-*|update-*|modify-*|run-*|start-*|stop-*|reboot-*|attach-*|detach-*|authorize-*|change-*|deploy':
  destroys:
    s3 rm: Deletes $1
    s3 rm --recursive: Deletes everything under $1
    s3 rb: Deletes the bucket $1
    s3 sync * ... s3://* --delete: Makes $2 match $1, deleting whatever else is there
    ec2 terminate-instances: Terminates the EC2 instance $--instance-ids
    '* delete-*|terminate-*|purge-*|batch-delete-*|deregister-*|schedule-key-deletion|close-account':
  reads_credentials:
    secretsmanager get-secret-value|batch-get-secret-value: Reads {the secret $--secret-id|secrets} from AWS
    ssm get-parameter* --with-decryption: Reads {the secret $--name|secrets} from AWS
    configure export-credentials, configure get *secret*|*token*: Reads your AWS credentials
    sts get-session-token|get-federation-token|assume-role*, iam create-access-key: Obtains new AWS credentials
    '* get-login-password|get-login|get-authorization-token|get-token|get-password-data|generate-db-auth-token, kms decrypt':
  otherwise: publishes

gcloud:
  place: in Google Cloud
  options: --zone --account --location --image --source --member --role --limit --command --impersonate-service-account
  looks: ... list|describe|ls|cat|du|read|tail|get-*|list-*|search*|info|version, topic, cheat-sheet
  everyday:
    - config, init, components, emulators, beta emulators, auth login|configure-docker|activate-service-account
    - auth application-default login, container clusters get-credentials, storage cp|rsync
  publishes:
    '* deploy, alpha|beta * deploy': Deploys {$1} to Google Cloud
    storage cp|mv|rsync * ... gs://*: Uploads files to $$
    compute ssh|scp: Works on the machine $1 in Google Cloud
    ... create|update|patch|submit|start|stop|restart|reset|resize|enable|disable|add-*|set-*|remove-*:
  destroys:
    storage rm: Deletes $*
    storage rsync * ... gs://* --delete-unmatched-destination-objects: Makes $2 match $1, deleting whatever else is there
    ... delete|destroy|purge|bulk-delete:
  reads_credentials:
    ... print-access-token|print-identity-token|print-refresh-token, config config-helper: Reads a Google Cloud token
    ... secrets versions access: Reads {the secret $--secret|a secret} from Google Cloud
    ... service-accounts keys create: Creates and saves a key for a service account
  otherwise: publishes

gsutil:
  place: in Google Cloud Storage
  options: -h -o -u -x -a -z
  flags: -r -R -m -d
  dry_run: rsync -n
  looks: ls|cat|du|stat|hash|version, * get
  everyday: cp|rsync|config|signurl
  publishes:
    cp|mv|rsync * ... gs://*: Uploads files to $$
  destroys:
    rm|rb: Deletes $*
    rsync * ... gs://* -d: Makes $2 match $1, deleting whatever else is there
  otherwise: publishes

bq:
  place: in BigQuery
  looks: ls|show|head|version|wait
  everyday: query
  destroys:
    rm|truncate: Deletes $1 in BigQuery
  otherwise: publishes

az azd:
  place: in Azure
  options: -n -g --resource-group -o --query -l --location --subscription --vault-name --account-name
  messages: --value
  looks: ... list|show|list-*|show-*|exists|wait|what-if|validate|tail|query|version|get-*, find
  everyday: login|logout|configure|config|extension|bicep|init|auth, account set, acr login, aks get-credentials, ... download*
  publishes:
    ... create|update|set|deploy|up|start|stop|restart|deallocate|scale|upload*|invoke:
  destroys:
    ... delete|delete-batch|purge, down:
  reads_credentials:
    account get-access-token, auth token: Reads an Azure token
    keyvault secret show|download: Reads {the secret $--name|the secret $-n|a secret} from Azure
    ... keys|credential|credentials list|show, ... show-connection-string|list-keys|list-publishing-*: Reads keys from Azure
  otherwise: publishes

doctl hcloud linode vultr scw oci ibmcloud aliyun openstack civo exo upctl yc tccli runpodctl vastai:
  place: in the cloud
  everyday: auth init|switch, context, config, configure, completion, login, setup, ... kubeconfig save, registry login
  destroys: ... rm|remove|rebuild
  otherwise: publishes

terraform tofu terragrunt tf:
  options: -var -var-file -target -state -out -backend-config
  looks: show|output|graph|version|validate|providers, state list|show, workspace list|show
  everyday: init|plan|fmt|get|console|test|login|refresh|hclfmt, workspace new|select, run-all plan|init|validate|output
  publishes:
    apply, run-all|run apply: Applies changes to real infrastructure
    import|taint|untaint|force-unlock, state mv|push|replace-provider: Changes the state of real infrastructure ($0)
  destroys:
    destroy, apply -destroy, run-all|run destroy: Destroys {$-target|all of the infrastructure that this configuration manages}
    state rm: Removes $* from the infrastructure's state
    workspace delete: Deletes the workspace $1 and its state
  reads_credentials:
    state pull: Reads the infrastructure's state, with the secrets in it
    output *password*|*secret*|*token*|*private_key*: Reads the output $1

pulumi:
  options: -s --stack -C
  messages: -m
  dry_run: --preview-only
  everyday: preview|new|install|login|plugin|config|about, stack select|init|ls|output|export
  publishes:
    up|update|refresh|import|cancel|watch: Applies changes to real infrastructure {in the stack $-s|in the stack $--stack}
  destroys:
    destroy|down: Destroys all of the infrastructure in the stack {$-s|$--stack}
    stack rm, state delete:
  reads_credentials:
    config|stack|env --show-secrets, config get *password*|*secret*|*token*|*key: Reads the stack's secrets

cdk aws-cdk cdktf sam serverless sls sst eb amplify chalice zappa:
  place: in the cloud
  options: -s -r -c -a --app
  everyday: synth|synthesize|package|build|local|offline|dev, invoke local
  publishes:
    deploy|publish|push|sync|up|update|bootstrap|rollback|invoke|create|setenv, * deploy: Deploys to the cloud ($0 {$--stage})
  destroys:
    destroy|remove|delete|terminate|undeploy: Removes {$1|the deployed stack} from the cloud
  looks: deploy list

packer:
  publishes:
    build: May build images in the cloud
  otherwise: everyday

terraspace waypoint sky ray tk kubecfg werf garden devspace juju okteto qovery:
  place: in the cloud
  everyday: init|new|login|logout|build|render|eval|fmt|config|use|switch|bundle|dev, start|stop $
  destroys: ... down|prune|dismiss|remove-*|destroy-*
  otherwise: publishes

ansible-pull:
  runs_downloads:
    ...: Downloads a playbook and runs it on this machine

puppet chef-client salt-call:
  looks: parser|describe|lookup|facts, test.*|grains.*
  changes_machine: $, apply|agent|resource|state.*

ansible ansible-playbook:
  options: -i --inventory -l --limit -e --extra-vars -t --tags -u -m -a -c
  dry_run: -C|--check|--syntax-check|--list-hosts|--list-tasks|--list-tags
  looks: -m=ping|-m=setup
  publishes:
    ...: Runs Ansible on the machines in its inventory ($@)

salt salt-ssh knife pssh parallel-ssh pdsh clush fab mina kamal nixops colmena bolt pyinfra winrs psexec:
  place: on other machines
  everyday: init|install|config
  destroys: remove
  otherwise: publishes

rclone:
  options: --transfers --checkers --bwlimit --log-file --log-level --max-age --min-age --filter-from --exclude-from
  dry_run: -n|--dry-run
  looks: ls|lsd|lsl|lsf|lsjson|cat|size|tree|check|about|listremotes|version|md5sum|ncdu
  publishes:
    copy|copyto|move|moveto|bisync|copyurl * *:*: Uploads $1 to $2
    rcat|mkdir|touch|link|serve: Changes or shares $* with rclone
  destroys:
    sync: Makes $2 match $1, deleting whatever else is there
    delete|deletefile|purge|rmdir|rmdirs|cleanup|dedupe: Deletes $1
    move|moveto *:*: Moves $1 to $2
  reads_credentials:
    config show|dump, reveal: Reads the credentials for your remote storage
  otherwise: everyday

s3cmd s5cmd b2 azcopy gdrive dbxcli:
  place: in remote storage
  looks: ls|la|du|cat|stat|head|tree|find|info
  everyday: get|alias|config|login|download*|cp|copy|sync
  publishes:
    cp|copy|sync * ... *://*, put|upload*|mirror|mv|mb|pipe|setacl|setpolicy, anonymous|policy set:
  destroys: rm|rb|del|remove, sync|mirror --delete|--delete-removed|--delete-destination
  otherwise: publishes

# MinIO's client writes a remote place as alias/bucket, which a folder can look like.
mc mcli:
  place: in remote storage
  everyday: get|alias|config, cp * ... .|./*|/*
  destroys: rm|rb, mirror --remove
  otherwise: publishes

hdfs hadoop:
  place: in the Hadoop cluster
  destroys: dfs|fs -rm|-rmr|-rmdir|-expunge|-truncate, namenode -format
  publishes: dfs|fs -put|-copyFromLocal|-moveFromLocal|-mv|-cp|-chmod|-chown, jar|distcp

ceph rbd rados:
  place: in the storage cluster
  destroys: ... rm|remove|rmpool

sbatch srun scancel qsub qdel bsub bkill condor_submit condor_rm:
  publishes:
    ...: Starts or cancels a job on the cluster ($@)

restic borg kopia duplicity tarsnap tmutil:
  options: -r --repo
  dry_run: -n|--dry-run
  destroys:
    forget|prune|delete|compact|remove-*|deletelocalsnapshots|thinlocalsnapshots, snapshot delete, -d: Deletes backups ($0)
  reads_credentials: key export
  changes_machine: enable|disable|setdestination|removedestination
  otherwise: everyday
