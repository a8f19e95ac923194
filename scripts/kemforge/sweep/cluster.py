"""Dask: points go to processes on this machine, or to the workers of a scheduler."""

import logging
import queue
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import dask
import psutil
from dask.system import CPU_COUNT
from distributed import Client, Future, Scheduler, SpecCluster, Worker
from distributed.comm import get_address_host_port
from distributed.system import MEMORY_LIMIT

from kemforge import progress
from kemforge.errors import InputError, ToolError
from kemforge.sweep.inputs import Inputs
from kemforge.sweep.keys import fingerprint
from kemforge.sweep.points import GIGABYTE, Result, Status
from kemforge.sweep.store import Record
from kemforge.sweep.supervisor import Order, carry_out, stop_runners

# For how long a cluster may be without workers. A batch system can take minutes to start one.
WORKERLESS_SECONDS = 600
# What a point is expected to need, which decides how many run side by side.
CORE_BYTES, KERNEL_BYTES = 4 * GIGABYTE, GIGABYTE
_USABLE_MEMORY = 0.9
_LOOK_SECONDS, _FETCH_SECONDS = 2, 10


def local_shares(jobs: int | None, limit: int | None, has_cores: bool) -> tuple[int, int]:
    """How many points run at once, and the bytes that they have between them."""
    memory = int(_USABLE_MEMORY * min(psutil.virtual_memory().available, MEMORY_LIMIT))
    if limit and limit > MEMORY_LIMIT:
        raise InputError(
            f"the memory limit is {limit / GIGABYTE:.3g} GB, but this machine has "
            f"{MEMORY_LIMIT / GIGABYTE:.3g} GB"
        )
    if jobs and not limit:
        return jobs, memory
    room = memory // (limit or (CORE_BYTES if has_cores else KERNEL_BYTES))
    return max(1, min(jobs or CPU_COUNT, room)), memory


@contextmanager
def local_client(jobs: int, memory: int) -> Iterator[Client]:
    """Dask's scheduler and worker stay in this process, since each point has one of its own.

    So no socket takes tasks, which any user of the machine could otherwise send.
    """
    with ExitStack() as stack:
        stack.enter_context(_quiet_dask())
        # Each also opens a port for web pages, of which it has none. LocalCluster's faces outwards.
        common = {"protocol": "inproc", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
        worker = {"nthreads": jobs, "memory_limit": memory, **common}
        cluster = SpecCluster(
            scheduler={"cls": Scheduler, "options": common},
            workers={0: {"cls": Worker, "options": worker}},
        )
        stack.enter_context(cluster)
        # After the client has closed, so that no point takes the place of one that is stopped.
        stack.callback(stop_runners, busy_too=True)
        yield stack.enter_context(Client(cluster, set_as_default=False))


@contextmanager
def remote_client(address: str) -> Iterator[Client]:
    try:
        get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise InputError(f"{address!r} is no address such as tcp://HOST:8786: {error}") from None
    with _quiet_dask():
        try:
            client = Client(address, set_as_default=False)
        except (OSError, TypeError) as error:
            raise ToolError(f"no Dask scheduler answers at {address}: {error}") from None
        with client:
            _check_workers(client)
            try:
                yield client
            finally:
                with suppress(OSError):
                    client.run(stop_runners, on_error="ignore")


def _check_workers(client: Client) -> None:
    try:
        found = client.run(fingerprint, on_error="return")
    except Exception as error:
        raise ToolError(f"the cluster cannot run kemforge; install it there: {error}") from None
    ours = fingerprint()
    if others := {name: each for name, each in found.items() if each != ours}:
        causes = "".join(f"\n  {each!r}" for each in others.values() if not isinstance(each, str))
        raise ToolError(
            f"these workers lack kemforge, or have another version: {', '.join(others)}{causes}"
        )


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """The sweep reports what fails. A worker's own memory says nothing about its points'."""
    settings: dict[str, Any] = {
        **{f"distributed.worker.memory.{x}": False for x in ("target", "spill", "pause")},
        "distributed.worker.profile.enabled": False,
        "distributed.admin.tick.interval": "1s",
        "distributed.admin.system-monitor.interval": "10s",
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
    }
    # For good: a client that has lost its scheduler goes on logging after it is closed.
    for name in "distributed", "distributed.client":
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    with dask.config.set(settings):
        yield


def _same(inputs: Inputs) -> Inputs:
    return inputs


def distribute(
    client: Client, orders: Sequence[tuple[Order, Inputs]]
) -> Iterator[tuple[Order, Record]]:
    """Each order as it ends. Dask gives those of a worker that dies to another."""
    # As tasks, since scattered data would be lost with the worker that holds it.
    shipped = {x.key: x for _, x in orders}
    futures = {key: client.submit(_same, x, pure=False) for key, x in shipped.items()}
    ended: queue.SimpleQueue[Future] = queue.SimpleQueue()
    pending: dict[Future, Order] = {}
    for number, (order, inputs) in enumerate(orders):
        future = client.submit(carry_out, order, futures[inputs.key], pure=False, priority=-number)
        pending[future] = order
        future.add_done_callback(ended.put)

    while pending:
        future = _next_ended(client, ended)
        try:
            # Its worker may have died since, and then it is computed again.
            record = future.result(timeout=_FETCH_SECONDS)
        except TimeoutError:
            future.add_done_callback(ended.put)
            continue
        except Exception as error:
            if client.status != "running":
                raise _lost("the connection to the scheduler is lost") from None
            order, reason = pending[future], f"its worker failed: {error!r}"
            record = Record(Result(order.point, Status.ERROR, reason=reason), order.limits)
        yield pending.pop(future), record


def _next_ended(client: Client, ended: queue.SimpleQueue[Future]) -> Future:
    while True:
        with suppress(queue.Empty):
            return ended.get(timeout=_LOOK_SECONDS)
        try:
            if not client.nthreads():
                with progress.step("Waiting for a worker to join the cluster"):
                    client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        except TimeoutError:
            raise _lost(f"the cluster has had no worker for {WORKERLESS_SECONDS} s") from None
        except OSError, RuntimeError, AttributeError:
            raise _lost("the connection to the scheduler is lost") from None


def _lost(cause: str) -> ToolError:
    return ToolError(f"{cause}. The finished points are kept: run the same command to go on.")
