"""--cmd slurm on a real one-node Slurm, which the test starts in a network of its own."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.waiting import wait_until

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={home}/munge.socket
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=1
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=all Nodes=ALL Default=YES State=UP
"""
ON_SLURM = ("--cmd", "slurm", "--nj", 2, "--set", "slurm.poll_seconds = 0.1")


@pytest.fixture(scope="module")
def node(unshare, tmp_path_factory):
    """The prefix that runs a command beside the cluster."""
    path = f"{os.environ['PATH']}:/usr/sbin"
    if os.geteuid() or not all(shutil.which(p, path=path) for p in ("slurmd", "munged", "ip")):
        pytest.skip("needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2")
    home = tmp_path_factory.mktemp("slurm")
    host = os.uname().nodename.partition(".")[0]
    (home / "slurm.conf").write_text(CONFIGURATION.format(host=host, home=home))
    (home / "munge.key").write_bytes(os.urandom(128))
    (home / "munge.key").chmod(0o600)
    with ExitStack() as stack:
        log = stack.enter_context((home / "daemons.log").open("w"))

        def daemon(*command):
            process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
            stack.callback(process.terminate)
            return process

        # Slurm resolves no address on a machine that has only 127.0.0.1.
        network = (
            "ip link set lo up && ip addr add 127.0.0.2/8 dev lo && touch $0 && exec sleep inf"
        )
        holder = daemon("env", f"PATH={path}", *unshare, "sh", "-c", network, home / "up")
        wait_until((home / "up").exists)
        inside = ["nsenter", f"--net=/proc/{holder.pid}/ns/net", "env", f"PATH={path}"]
        inside.append(f"SLURM_CONF={home}/slurm.conf")
        files = [f"--{name}-file={home}/munge.{name}" for name in ("key", "pid", "seed")]
        daemon(
            *inside, "munged", "--foreground", "--force", f"--socket={home}/munge.socket", *files
        )
        wait_until((home / "munge.socket").exists)
        daemon(*inside, "slurmctld", "-D")
        daemon(*inside, "slurmd", "-D")
        wait_until(lambda: ask(inside, "sinfo", "--noheader", "--format=%t") == "idle")
        stack.callback(ask, inside, "scancel", "--partition=all")
        yield inside


def ask(node, *command):
    return subprocess.run([*node, *command], capture_output=True, text=True).stdout.strip()


def test_a_killed_job_is_reported_and_the_run_resumes_to_the_local_result(
    node, run_sh, plain_run, undisturbed, outcome, tmp_path
):
    arguments = (*plain_run, "--exp", tmp_path, *ON_SLURM)
    run_sh(*arguments, "--stop-stage", 1, prefix=node)
    # The job waits in its set-up line, so that it is sure to be running when it is killed.
    waiting = ("--stage", 2, "--set", "slurm.setup = ['sleep 600']")
    with ThreadPoolExecutor() as background:
        run = background.submit(run_sh, *arguments, *waiting, prefix=node, fails=True)
        job = wait_until(lambda: ask(node, "squeue", "-h", "-t", "R", "-o", "%i"), 0.005).split()[0]
        ask(node, "scancel", job)
    assert f"Slurm job {job} was killed" in run.result()
    assert os.path.exists(re.search(r"log: (.*)\)", run.result())[1])  # noqa: PTH110
    assert not (tmp_path / "mfcc").exists()

    assert "data is up to date" in run_sh(*arguments, prefix=node)
    assert outcome(tmp_path) == outcome(undisturbed)
    submitted = {path.parts[-3] for path in tmp_path.glob("log/*/slurm/*.out")}
    scripts = [path.read_text() for path in tmp_path.glob("log/*/slurm/*.sh")]
    assert scripts
    assert not any("--wckey" in script for script in scripts)
    assert {"prepare_data", "make_mfcc", "train_gmm", "align", "make_features"} <= submitted


def test_a_job_that_slurm_refuses(node, run_sh, plain_run, tmp_path):
    wrong = ("--set", "slurm.partition = 'absent'")
    message = run_sh(*plain_run, "--exp", tmp_path, *ON_SLURM, *wrong, prefix=node, fails=True)
    assert "invalid partition" in message.lower()
