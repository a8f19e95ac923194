"""One task, from its step in LLVM IR to its Verilog."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from kemforge.hls.backend.handshake import writes_together
from kemforge.hls.backend.task_module import TaskWriter, wipe_address_bits
from kemforge.hls.backend.wipe import TaskWipe, plan_task
from kemforge.hls.design import PortInfo
from kemforge.hls.directives import Directives, RuleBook, nanoseconds
from kemforge.hls.errors import SynthesisError
from kemforge.hls.execute.step import execute_step
from kemforge.hls.llvm.module import Module
from kemforge.hls.lower.pipeline import Pipeline
from kemforge.hls.lower.task import lower
from kemforge.hls.network import Task
from kemforge.hls.schedule.delays import REGISTER_PS
from kemforge.hls.schedule.diagnose import slowest_loop
from kemforge.hls.schedule.prepare import prepare
from kemforge.hls.schedule.scheduler import Goal, Schedule, schedule
from kemforge.hls.schedule.stages import cut_into_stages

MOST_FORWARDED_WRITES = 3
# Logic synthesis reshapes a loop's control logic in ways that the delay model cannot foresee, so
# a loop is refused only if its estimate is well over the limit.
LOOP_ALLOWANCES = (0.0, 0.1, 0.2, 0.3, 0.4)


@dataclass(frozen=True)
class BuiltTask:
    """Both modules still have placeholders for names, so equal tasks have equal text."""

    outer: str
    inner: str
    stages: int
    delay_ns: float
    ports: list[PortInfo]
    wipe: TaskWipe
    wipe_address_bits: int
    used_rules: set[int]


def _goal(task: Task, directives: Directives, rules: RuleBook) -> Goal:
    limit = directives.logic_delay_ns
    if rule := rules.find("logic_delay", task.places):
        limit = nanoseconds(rule.options["max"])
    goal = Goal(round(1000 * limit) - REGISTER_PS)
    if rule := rules.find("pipeline", task.places):
        goal = replace(goal, interval=int(rule.options.get("ii", 1)))
    if rule := rules.find("latency", task.places):
        goal = replace(goal, least_stages=1 + int(rule.options.get("min", 0)))
    return goal


def _scheduled(
    module: Module, task: Task, directives: Directives, rules: RuleBook
) -> tuple[Pipeline, Schedule]:
    step, goal = execute_step(module, task, rules), _goal(task, directives, rules)
    goal = replace(goal, interval=max(goal.interval, step.interval))

    @cache
    def lowered(forwarded: int) -> Pipeline:
        pipeline = lower(module, task, step, rules, forwarded)
        pipeline.rewrite(prepare)
        return pipeline

    def attempts() -> Iterator[tuple[Pipeline, Goal]]:
        for allowance in LOOP_ALLOWANCES:
            relaxed = replace(goal, slack=round(goal.budget * allowance))
            for forwarded in range(MOST_FORWARDED_WRITES + 1 if lowered(0).spacings else 1):
                yield lowered(forwarded), relaxed
                if sum(port.direction == "in" for port in lowered(0).ports) > 1:
                    yield lowered(forwarded), replace(relaxed, align_reads=False)

    for pipeline, attempt in attempts():
        if found := schedule(pipeline, attempt):
            return pipeline, found
    rate = "every cycle" if goal.interval == 1 else f"every {goal.interval} cycles"
    raise SynthesisError(
        f"{task.location}: {task.path} cannot start a step {rate} with "
        f"{(goal.budget + REGISTER_PS) / 1000} ns for its logic: "
        f"{slowest_loop(lowered(0), goal.budget)}"
    )


def build_task(module: Module, task: Task, directives: Directives) -> BuiltTask:
    rules = RuleBook(directives.rules)
    pipeline, plan = _scheduled(module, task, directives, rules)
    latency = max((plan.anchors[port.name] for port in pipeline.ports if port.link), default=0)
    rule = rules.find("latency", task.places)
    if rule and latency > int(rule.options.get("max", latency)):
        raise rule.error(f"{task.path} needs a latency of {latency} at this clock")
    staged = cut_into_stages(pipeline, plan)
    wipe = plan_task(staged)
    writer = TaskWriter(staged, writes_together(pipeline.ports), wipe.gated, task.is_gadget)
    ports = [
        PortInfo(port.name, port.direction, port.link.payload.width, port.link.path)
        for port in pipeline.ports
        if port.link
    ]
    return BuiltTask(
        outer=writer.outer,
        inner=writer.inner,
        stages=plan.stages,
        delay_ns=(plan.slowest + REGISTER_PS) / 1000,
        ports=ports,
        wipe=wipe,
        wipe_address_bits=wipe_address_bits(staged),
        used_rules=rules.used,
    )
