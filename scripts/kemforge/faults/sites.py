"""Names for the state that `dual` adds, which a model has as part of its wrapper."""

from dataclasses import replace

from kemforge.core.build import ENGINE_INSTANCE
from kemforge.protect import dual
from kemforge.sim.instrumented import Model, Signal
from kemforge.sim.instrumented.harness import INSTANCE

_AROUND = f"{INSTANCE}.{dual.INSTANCE}."


def with_dual_named(model: Model) -> Model:
    """The second engine's sites are named after the first's. All else is in the task `dual`."""
    by_path = {signal.path: signal for signal in model.signals}

    def named(signal: Signal) -> Signal:
        if not signal.path.startswith(_AROUND):
            return signal
        path = signal.path.removeprefix(_AROUND)
        if path.startswith(f"{ENGINE_INSTANCE}."):
            first = by_path[f"{INSTANCE}.{path}"]
            owner, task = (f"{dual.LAGGING}.{name}" for name in (first.owner, first.task))
            return replace(signal, owner=owner, task=task, name=first.name)
        *instance, name = path.split(".", 1)
        owner = ".".join([dual.INSTANCE, *instance])
        return replace(signal, owner=owner, task=dual.INSTANCE, name=name)

    return replace(model, signals=list(map(named, model.signals)))
