# Containers, virtual machines and Kubernetes. Local containers are everyday, but their volumes hold data.

docker podman nerdctl finch:
  options:
    -H -c -l --log-level -p --project-name --project-directory --env-file -e -u -w --workdir -v --volume --mount
    --network --net --entrypoint --platform --publish --tag --build-arg --target --add-host --memory -m --cpus --restart
    --hostname --device --gpus --cap-add --cap-drop --security-opt --tmpfs --pull --link --volumes-from --shm-size --index
  local: run|exec|rm|start|stop|kill|restart -H=tcp://localhost:*|DOCKER_HOST=tcp://localhost:*|DOCKER_HOST=tcp://127.0.0.1:*
  starts_inside: exec|run *, container|compose exec|run *
  looks:
    - ps|images|logs|inspect|stats|top|port|diff|history|info|version|events|search
    - '* ls|list|ps|inspect|logs|df|top|config|images|version|show'
  everyday:
    - build|run|exec|create|start|stop|restart|kill|rm|rmi|pull|tag|cp|save|load|commit|attach|wait|pause|unpause|logout
    - container|image|network|builder|buildx|compose|context|manifest|machine|pod|scout, volume create, system prune
  publishes:
    push, image|manifest push: Pushes {the image $1|an image} to its registry
    compose push|publish, compose build --push: Pushes the project's images to their registry
    build --push, buildx|builder|image build|bake --push: Builds an image and pushes it to its registry
    buildx build --output=*type=registry*|--output=*push=true*|-o=*type=registry*: Builds an image and pushes it to its registry
    buildx imagetools create: Changes an image in its registry
    stack deploy|up, service create|update|scale|rollback: Changes what the swarm runs
    ? ... run|exec|rm|start|stop|kill|restart|up|down
      -H=ssh:*|-H=tcp:*|--host=ssh:*|--host=tcp:*|DOCKER_HOST=ssh:*|DOCKER_HOST=tcp:*|--context=*prod*|--context=*staging*|--context=*remote*
    : Changes containers on another machine ($@)
  destroys:
    volume rm|remove: Deletes {the volume $*|volumes}
    volume prune: Deletes every unused volume
    system prune --volumes, system reset: Deletes every unused volume, with stopped containers and images
    compose down|rm --volumes|-v: Deletes the project's containers and their volumes
    stack|service|secret|node rm|remove|down, swarm leave, machine rm|reset:
  changes_machine:
    swarm init|join: Makes this machine part of a swarm
    run|create --privileged|--pid=host, run|create -v=/:*|--volume=/:*: Starts a container that has full access to this machine

docker-compose podman-compose:
  options: -f -p --project-name --project-directory --env-file -e -u -w
  starts_inside: exec|run *
  looks: ps|logs|config|top|images|ls
  publishes:
    push, build --push: Pushes the project's images to their registry
  destroys:
    down|rm -v|--volumes: Deletes the project's containers and their volumes
  otherwise: everyday

buildah skopeo crane oras ko regctl cosign pack:
  place: in a registry
  everyday: rm|rmi|from|bud|build|pull
  publishes:
    copy|cp|sync * ... docker://*, copy|cp|tag * *.*/*, build --publish, push|attach|sign|attest|apply|publish:

kind minikube k3d colima limactl orb orbctl vagrant multipass lxc incus virsh vboxmanage wsl:
  destroys:
    destroy|delete|undefine|unregistervm|purge|*-delete|vol-wipe, cluster delete, --unregister: Deletes a local machine or cluster, and its data ($@)
  publishes:
    share, cloud publish, push:
  otherwise: everyday

kubectl oc k microk8s.kubectl:
  place: in the cluster
  options:
    -n -f --filename -k --kustomize -l --selector -o -c --container --cluster --kubeconfig -s --server --as
    --as-group --field-selector --grace-period --timeout --request-timeout --replicas --image --for --sort-by -v
  messages: -p --patch --from-literal
  local: --context=kind-*|--context=k3d-*|--context=minikube|--context=docker-desktop|--context=orbstack|--context=colima
  starts_inside: exec|rsh *
  looks:
    - get|describe|logs|top|explain|diff|events|wait|version|api-resources|api-versions|cluster-info|status|whoami
    - rollout status|history, auth can-i|whoami, config view|current-context|get-*, apply view-last-applied
  everyday: config, kustomize, completion, plugin, krew, port-forward, proxy, ctx|ns|project
  publishes:
    apply|create|replace $: Applies {$-f|$--filename|$-k|changes} to the cluster {$--context}
    create: Creates {$1 $2|$1} in the cluster {$--context}
    patch|edit|label|annotate|taint|autoscale|expose: Changes {$1 $2|$1|resources} in the cluster {$--context}
    scale: Scales {$1 $2|$1|resources} {to $--replicas replicas} in the cluster {$--context}
    rollout restart: Restarts {$1 $2|$1|workloads} in the cluster {$--context}
    rollout undo: Rolls back {$1 $2|$1|workloads} in the cluster {$--context}
    drain: Evicts every pod from {the node $1|nodes}
    exec|rsh|attach|debug: Runs a command in {$1|a pod} in the cluster {$--context}
    apply|replace|set|run|cp|cordon|uncordon|rollout|certificate:
  destroys:
    delete: Deletes {$1 $2*|$1|what $-f lists|resources} {in the namespace $-n|in the namespace $--namespace|in the cluster} {($--context)}
    delete --all: Deletes all {$1|resources} {in the namespace $-n|in the namespace $--namespace|in the cluster} {($--context)}
    apply $ --prune: Deletes from the cluster what the applied files leave out
  reads_credentials:
    get secret|secrets|secret/*|secrets/*|secret?*|*?secrets -o|--output|--template !-o=name|-o=wide: Reads secrets from the cluster
    config view --raw|--flatten: Reads the credentials for your clusters
    create token *, whoami -t|--show-token, view-secret, extract: Reads a credential from the cluster
  otherwise: publishes

helm helmfile:
  place: in the cluster
  options: -n -f --values --kube-context --kubeconfig --timeout --repo -e -l
  flags: --install -i --wait --atomic --create-namespace
  messages: --set --set-string
  local: --kube-context=kind-*|--kube-context=k3d-*|--kube-context=minikube|--kube-context=docker-desktop
  looks: list|ls|status|history|get|show|search|env|version|diff|lint|template|verify
  everyday: repo|repos|dependency|dep|deps|create|package|pull|fetch|plugin|registry|build|unittest
  publishes:
    install: Installs {the release $1|a chart} in the cluster {$--kube-context}
    upgrade: Upgrades {the release $1|a release} in the cluster {$--kube-context}
    rollback: Rolls back {the release $1|a release} in the cluster {$--kube-context}
    push: Pushes {the chart $1|a chart} to a registry
  destroys:
    uninstall|delete|del|un|destroy: Removes {the release $*|its releases} from the cluster {$--kube-context}
  otherwise: publishes

tilt: everyday

argocd flux istioctl linkerd velero kn eksctl kops kubeadm talosctl rancher nomad consul skaffold kapp:
  place: in the cluster
  looks: analyze|check|tree|trace|members|manifest|render|proxy-status|proxy-config|dashboard
  everyday: build|completion|context|config|login|logout|dev|fmt|agent, utils write-kubeconfig
  destroys: uninstall, reset, node drain
  reads_credentials: account generate-token, admin initial-password
  otherwise: publishes
