"""What the chart renders in each mode, and what it refuses."""

import pytest
from chart import STATE, TRINO, helm, render, settings, template

ON = {"enabled": True}
OFF = {"enabled": False}
SHARED = {"warehouse": TRINO, "state": STATE}
USER = {"name": "ana", "password": "${ANA}"}
SIGNED_IN = {"config": {"auth": {"users": [USER]}}, "secrets": {"ANA": {"name": "users", "key": "ana"}}}
EVERYTHING = {
    "config": SHARED,
    "existingViewsConfigMap": "views",
    "postgresTlsSecret": "tls",
    "autoscaling": ON,
    "podDisruptionBudget": ON,
    "ingress": ON | {"host": "quern.example.com", "tlsSecret": "tls", "className": "nginx"},
    "serviceMonitor": ON | {"labels": {"release": "prometheus"}},
    "prometheusRule": ON,
    "grafanaDashboard": ON,
    "nodeSelector": {"disk": "ssd"},
    "listenAddress": "::",
}


@pytest.mark.parametrize(
    "values, strategy, kinds",
    [
        ({}, "Recreate", "PersistentVolumeClaim Secret"),
        ({"allowAnonymous": True, "dataVolume": {"nfs": {"server": "files", "path": "/"}}}, "Recreate", "PersistentVolumeClaim"),
        (SIGNED_IN | {"persistence": {"existingClaim": "mine"}}, "Recreate", ""),
        ({"config": {"state": STATE}}, "Recreate", "PersistentVolumeClaim Secret"),
        ({"config": {"warehouse": TRINO}}, "Recreate", "PersistentVolumeClaim Secret"),
        ({"config": SHARED, "replicaCount": 3}, "RollingUpdate", "Secret"),
        (EVERYTHING, "RollingUpdate", "Secret HorizontalPodAutoscaler PodDisruptionBudget Ingress ServiceMonitor PrometheusRule"),
    ],
)
def test_each_mode_lints_and_renders_a_confined_pod(values, strategy, kinds):
    lint = helm("lint", "--strict", values=values)
    assert lint.returncode == 0, lint.stdout
    objects = render(values)
    assert {kind for kind, _ in objects} == {"Deployment", "Service", "ConfigMap", *kinds.split()}
    assert objects["Deployment", "quern"]["spec"]["strategy"]["type"] == strategy

    pod = template(objects)["spec"]
    [container] = pod["containers"]
    assert pod["securityContext"]["runAsNonRoot"] and container["securityContext"]["readOnlyRootFilesystem"]
    volumes = {volume["name"]: volume for volume in pod["volumes"]}
    assert {mount["name"] for mount in container["volumeMounts"]} == volumes.keys()
    assert not [it for it in container["volumeMounts"] if "subPath" in it and "configMap" in volumes[it["name"]]]
    services = [it["spec"] for (kind, _), it in objects.items() if kind == "Service"]
    assert {it["ports"][0]["targetPort"] for it in services} == {port["name"] for port in container["ports"]}
    assert all(it["selector"].items() <= template(objects)["metadata"]["labels"].items() for it in services)


@pytest.mark.parametrize(
    "values, message",
    [
        ({"replicaCount": 2}, "the embedded engine runs in one pod"),
        ({"autoscaling": ON, "config": {"state": STATE}}, "the embedded engine runs in one pod"),
        ({"persistence": OFF}, "would lose the embedded engine's"),
        ({"persistence": OFF, "config": {"state": STATE}}, "would lose the embedded engine's"),
        ({"dataVolume": {"emptyDir": {}}}, "would lose the tables"),
        ({"persistence": OFF, "config": {"warehouse": TRINO}}, "would lose its history"),
        ({"replicaCount": 2, "config": {"warehouse": TRINO}}, "need config.state.url"),
        ({"config": {"state": STATE | {"advertised_url": "http://quern"}}}, "each pod's own address"),
        ({"config": {"warehouse": TRINO | {"password": "hunter2"}}}, "config.warehouse.password would put a password"),
        ({"config": {"warehouse": TRINO | {"properties": {"accessToken": "x"}}}}, "properties.accessToken would put"),
        ({"config": {"state": {"url": STATE["url"] + "?password=hunter2"}}}, "config.state.url would put"),
        ({"config": {"auth": {"users": [USER | {"password": 1234}]}}}, "config.auth.users[0].password would put"),
        ({"config": SIGNED_IN["config"]}, "config reads ${ANA}"),
        (SIGNED_IN | {"serviceMonitor": ON}, "Prometheus could not sign in"),
        ({"allowAnonymous": True, "ingress": ON}, "would make anyone an admin"),
        ({"config": {"limits": {"shutdown_grace": "5m"}}}, "set shutdown.graceSeconds"),
        ({"heap": "3Gi"}, "must be at least 4485Mi"),
        ({"config": {"local_tier": "2.5GB"}}, "must be at least 4577Mi"),
        ({"views": {"a": "source: a"}, "existingViewsConfigMap": "views"}, "not both"),
        ({"prometheusRule": ON | {"disabled": ["Typo"]}}, "Typo, but there is no such alert"),
        ({"views": {"sales": {"source": "orders"}}}, "sales"),
        ({"config": {"warehouse": {"type": "trino"}}}, "url"),
        ({"replicas": 2}, "replicas"),
    ],
)
def test_refusals_name_their_cause(values, message):
    run = helm("template", "quern", values=values)
    assert run.returncode != 0
    assert message in run.stderr
    assert "hunter2" not in run.stderr


def test_only_settings_that_are_read_at_the_start_restart_pods():
    def pod(views, **config):
        return template(render(SIGNED_IN | {"views": views, "config": config}))

    first = pod({}, auth={"users": [USER]})
    assert pod({"sales": "source: orders"}, auth={"users": [USER | {"roles": ["admin"]}]}) == first
    assert pod({}, auth={"users": [USER]}, max_staleness="1m") != first


def test_a_model_is_delivered_together_with_its_policies():
    def objects(text, roles):
        config = {"auth": {"users": [USER]}, "models": {"shop": {"access": {"roles": roles}}}}
        return render(SIGNED_IN | {"models": {"shop": text}, "config": config})

    first = objects("datasets: []\n", ["boss"])
    [source] = [it["configMap"] for it in template(first)["spec"]["volumes"] if it["name"] == "config"]
    files = {it["path"]: first["ConfigMap", source["name"]]["data"][it["key"]] for it in source["items"]}
    assert files.keys() == {"quern.yaml", "models/shop.yaml"}
    assert files["models/shop.yaml"] == "datasets: []\n"
    assert template(objects("name: shop\n", ["clerk"])) == template(first)


def test_settings_survive_helms_yaml():
    config = settings(render("config: {local_tier: off, advisor: {mode: off}, limits: {in_list: 2000000}}"))
    assert (config["local_tier"], config["advisor"]["mode"], config["limits"]["in_list"]) == ("off", "off", 2000000)


def test_the_pod_outlasts_the_drain():
    objects = render({"shutdown": {"graceSeconds": 120}})
    assert settings(objects)["limits"]["shutdown_grace"] == "120s"
    assert template(objects)["spec"]["terminationGracePeriodSeconds"] == 135


def test_alerts_are_scoped_to_the_release_and_can_be_changed():
    wishes = {"disabled": ["QuernDown"], "overrides": {"QuernNoLeader": {"for": "1h"}}}
    [group] = render({"prometheusRule": ON | wishes})["PrometheusRule", "quern"]["spec"]["groups"]
    rules = {rule["alert"]: rule for rule in group["rules"]}
    assert "QuernDown" not in rules and rules["QuernNoLeader"]["for"] == "1h"
    assert all(rule["expr"].count("{") == rule["expr"].count('namespace="bi"') for rule in rules.values())
